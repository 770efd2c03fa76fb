"""What the tests share. Nothing here uses gput's own reader or arithmetic."""
