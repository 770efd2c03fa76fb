"""What is compared. Each command is for Bash, with $IN and $OUT as its files."""

import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from peers import SEPIA


@dataclass(frozen=True)
class Peer:
    name: str
    command: str
    # The program or the Python module without which it is missing.
    needs: str
    # All but this share of its samples must lie within the tolerance of gput's.
    tolerance: float = 0
    outliers: float = 0
    has_result: bool = True
    # Set when it is so slow that it takes only this many files of a batch. Its time is scaled up.
    files: int | None = None
    devices: tuple[str, ...] = ("cpu", "gpu")


@dataclass(frozen=True)
class Job:
    name: str
    input: str
    command: str
    peers: list[Peer] = field(default_factory=list)
    output: str = "out.nrrd"
    # Kinds of device to run it on.
    devices: tuple[str, ...] = ("cpu", "gpu")
    # A second input, which commands know as $LABELS.
    labels: str | None = None


def unu(words: str, tolerance: float = 0) -> Peer:
    return Peer("unu", f"teem-unu {words} -i $IN -o $OUT", "teem-unu", tolerance)


def library(module: str, operation: str, tolerance: float = 0, outliers: float = 0) -> Peer:
    name = {"cupy": "CuPy", "cv2": "OpenCV", "scipy": "SciPy", "numpy": "NumPy", "vtk": "VTK"}.get(
        module, module
    )
    script = Path(__file__).with_name("peers.py")
    command = f"'{sys.executable}' '{script}' {module} {operation} $IN $OUT"
    peer = Peer(name, command, module, tolerance, outliers)
    return replace(peer, devices=("gpu",)) if module == "cupy" else peer


def unnamed_device(name: str, command: str) -> Peer:
    """Where there is a GPU, gput as it runs when it is left to choose."""
    return Peer(f"{name}, no `--device`", f"unset GPUT_DEVICE; {command}", "gput", devices=("gpu",))


def libraries(operation: str, tolerance: float = 0) -> list[Peer]:
    return [library(name, operation, tolerance) for name in ("SimpleITK", "pyclesperanto", "cupy")]


def gput(words: str) -> str:
    return f"gput {words} -i $IN -o $OUT"


def camera(side: int) -> str:
    """An oblique view of the whole volume, in words that gput and mrender share."""
    reach = side * 7 // 8
    return (
        f"-fr 900 -1200 600 -at 0 0 0 -up 0 0 1 -ur -{reach} {reach} -vr -{reach} {reach} "
        f"-dn -{reach} -df {reach} -step 0.5"
    )


def mrender(side: int) -> str:
    return (
        f"teem-mrender -k scalar -q val -m max -rh -or -ar -di 0 -fv nan {camera(side)} "
        "-is 640 640 -k00 tent -nt $(nproc)"
    )


def gput_mip(side: int) -> str:
    return f"mip -s 640 640 {camera(side)} --background 0"


def mip(name: str, volume: str, side: int) -> Job:
    # A sample within rounding of the volume's surface may count for one program only.
    peer = Peer("mrender", f"{mrender(side)} -i $IN -o $OUT", "teem-mrender", 0.2, 1e-4)
    return Job(name, volume, gput(gput_mip(side)), [peer])


def project(name: str, volume: str, axis: int) -> Job:
    words = f"project -a {axis} -m max"
    return Job(name, volume, gput(words), [unu(words), *libraries(f"max{axis}")])


def quantize(name: str, volume: str) -> Job:
    peers = [unu("quantize -b 8"), *libraries("quantize", 1)]
    return Job(name, volume, gput("quantize -b 8"), peers)


def rearranging(words: str, operation: str) -> Job:
    return Job(
        f"`{words}`, 512³", "ct512.nrrd", gput(words), [unu(words), library("cupy", operation)]
    )


def gauss(name: str, volume: str, contrast: float = 2000) -> Job:
    # The libraries cut the kernel elsewhere, approximate it, or round after each axis.
    peers = [unu("resample -s x1 x1 x1 -k gauss:2,3", 1), *libraries("gauss:2", 3 + contrast / 100)]
    return Job(name, volume, gput("filter -k gauss:2"), peers)


def wide_gauss(sigma: int, name: str, volume: str, sizes: str = "x1 x1 x1") -> Job:
    # SciPy rounds down after each axis.
    peers = [
        unu(f"resample -s {sizes} -k gauss:{sigma},3", 1),
        library("scipy", f"gauss:{sigma}:{sizes.count('=')}", 5),
    ]
    return Job(f"Gaussian σ = {sigma}, {name}", volume, gput(f"filter -k gauss:{sigma}"), peers)


def as_in_unu(words: str, name: str, volume: str, tolerance: float = 0) -> Job:
    return Job(name, volume, gput(words), [unu(words, tolerance)])


def named_view(view: str, name: str, volume: str, *peers: Peer) -> Job:
    return Job(f"MIP {name}", volume, gput(f"mip -s 640 640 --view {view}"), list(peers))


def render(name: str, side: int, *peers: Peer) -> Job:
    reach = side * 190 // 256
    words = (
        f"render -s 640 640 -fr 900 -1200 600 -ur -{reach} {reach} -vr -{reach} {reach} "
        "--opacity 1300:0 2400:0.3 --colors 0:white"
    )
    return Job(name, f"ct{side}.nrrd", gput(words), list(peers))


def labellers() -> list[Peer]:
    return [library("cc3d", "label"), library("cupy", "label")]


def distance(name: str, volume: str) -> Job:
    peers = [library(module, "distance", 1e-4) for module in ("edt", "cupy")]
    return Job(f"`dist`, {name}", volume, gput("dist --centers"), peers)


def reslice(name: str, volume: str, angles: str, *modules: str) -> Job:
    """A turn about the centre. SimpleITK rounds down, and CuPy stops at the outer centres."""
    text = f"Transform: Euler3DTransform_double_3_3\\nParameters: {angles.replace(',', ' ')} 0 0 0"
    peers = [
        library(module, f"reslice:{angles}", 1, 0.01 if module == "cupy" else 1e-6)
        for module in modules
    ]
    return Job(name, volume, gput(f"reslice --transform <(printf '{text}')"), peers)


def label_statistics(name: str, labels: str, *peers: Peer) -> Job:
    command = "gput stats -i $IN --labels $LABELS --csv >$OUT"
    return Job(
        f"`stats --labels`, {name}", "ct512.nrrd", command, [*peers], "out.csv", labels=labels
    )


def batch(count: int, device: str) -> Job:
    """Median, MIP and quantize over a folder, against loops of single commands."""

    def loop(*steps: str, files: str = "$IN/*") -> str:
        line = " | ".join(steps) + ' -o "$OUT/$(basename "$file" .nrrd).png"'
        return f'mkdir $OUT; for file in {files}; do <"$file" {line}; done'

    steps = ["filter -k median:3", gput_mip(256), "quantize -b 8"]
    ours = loop(*(f"gput {step}" for step in steps))
    teem = loop(
        f"teem-unu {CMEDIAN}",
        f"{mrender(256)} -i - -o -",
        "teem-unu quantize -b 8",
        files="$IN/00[01].nrrd",
    )
    return Job(
        f"Median, MIP, quantize: {count} files of 256³",
        f"stacks{count}",
        f"gput {steps[0]} -i $IN/* then {' then '.join(steps[1:])} -o $OUT/{{stem}}.png",
        [
            Peer("gput in a loop", ours, "gput"),
            unnamed_device("gput in a loop", ours),
            Peer("Teem in a loop, from 2 files", teem, "teem-mrender", 2, 1e-4, files=2),
            Peer(
                "`cat`, reading alone", "mkdir $OUT; cat $IN/* >/dev/null", "cat", has_result=False
            ),
        ],
        "out",
        (device,),
    )


def turntable(frames: int, side: int, device: str) -> Job:
    command = f"gput mip -s 640 640 --turntable {frames} -i $IN -o $OUT/{{frame}}.png"
    name = f"Turntable: {frames} PNGs of {side}³"
    return Job(name, f"ct{side}.nrrd", command, [], "out", (device,))


# More bins than the volume has values, so that the median is right to within 1.
CMEDIAN = "cmedian -r 1 -p -b 2400"
PREVIEW = [
    "crop -min 32 32 32 -max M-32 M-32 M-32",
    "resample -s x0.5 x0.5 x0.5",
    "project -a 1 -m max",
    "quantize -b 8",
]
SEPIA_MATRIX = "3 3\\n" + "\\n".join(" ".join(map(str, row)) for row in SEPIA)
LARGE_PROJECT = project("`project`, 1104³", "ct1104.nrrd", 2)
LARGE_QUANTIZE = quantize("`quantize`, 1104³", "ct1104.nrrd")

JOBS = [
    # VTK shows the air as black, and samples the edges elsewhere.
    named_view(
        "anterior", "from the front, 256³ to 640²", "ct256.nrrd", library("vtk", "mip", 170, 0.001)
    ),
    named_view("anterior", "from the front, 512³", "ct512.nrrd"),
    named_view("left", "from the left, 512³", "ct512.nrrd"),
    named_view("superior", "from above, 512³", "ct512.nrrd"),
    named_view("superior", "from above, 256²×64, cubic voxels", "cubic.nrrd"),
    named_view("superior", "from above, 256²×64, slices 50 times as thick", "thick.nrrd"),
    mip("Oblique MIP, 256³ to 640²", "ct256.nrrd", 256),
    mip("Oblique MIP, dense 256³", "dense256.nrrd", 256),
    mip("Oblique MIP, 512³", "ct512.nrrd", 512),
    # VTK lights it otherwise.
    render("Shaded `render`, 256³ to 640²", 256, library("vtk", "render:190", 70, 0.002)),
    render("Shaded `render`, 512³", 512),
    Job(
        "`view` of three planes, 512³",
        "ct512.nrrd",
        gput("view"),
        output="out.png",
        devices=("cpu",),
    ),
    *(
        Job(
            f"`view`, a lightbox of 20 {plane} slices, 512³",
            "ct512.nrrd",
            gput(f"view --planes {plane} --slices 20"),
            output="out.png",
            devices=("cpu",),
        )
        for plane in ("axial", "coronal", "sagittal")
    ),
    *(project(f"`project -a {axis} -m max`, 512³", "ct512.nrrd", axis) for axis in range(3)),
    quantize("`quantize`, 512³", "ct512.nrrd"),
    gauss("Gaussian σ = 2, 512³", "ct512.nrrd"),
    Job(
        "Gaussian σ = 8, 512³",
        "ct512.nrrd",
        gput("filter -k gauss:8"),
        [library("SimpleITK", "gauss:8", 25)],
        devices=("cpu",),
    ),
    Job(
        "Gaussian σ = 8, 512³ float",
        "float512.nrrd",
        gput("filter -k gauss:8"),
        [library("cupy", "gauss:8", 0.1)],
        devices=("gpu",),
    ),
    wide_gauss(20, "256³", "ct256.nrrd"),
    wide_gauss(50, "256³", "ct256.nrrd"),
    wide_gauss(90, "1024²", "plane.nrrd", "x1 x1"),
    wide_gauss(2, "100 channels of 64²×40", "listed.nrrd", "= x1 x1 x1"),
    as_in_unu(
        "resample -s x0.05 x0.05 x0.05", "`resample` to a twentieth, 1024²×100", "stack.nrrd", 1
    ),
    as_in_unu(
        "quantize -b 8 -min 1% -max 1%", "`quantize` between percentiles, 512³", "ct512.nrrd"
    ),
    as_in_unu("quantize -b 8 -g 2.2", "`quantize -g 2.2`, 256³ float", "float256.nrrd", 1),
    Job(
        "`2op ^`, 256³ float",
        "float256.nrrd",
        "gput 2op ^ $IN 1.7 -o $OUT",
        [Peer("unu", "teem-unu 2op ^ $IN 1.7 -o $OUT", "teem-unu")],
    ),
    Job(
        "`calc`: z-scores, 512³",
        "ct512.nrrd",
        gput("calc '(x - mean(x)) / std(x)'"),
        [library("numpy", "z-score", 1e-6)],
    ),
    Job(
        "`calc`: above a percentile, 512³",
        "ct512.nrrd",
        gput("calc 'x > percentile(x, 90)'"),
        [library("numpy", "top-tenth")],
    ),
    Job(
        "Median 3³, 256³",
        "ct256.nrrd",
        gput("filter -k median:3"),
        [unu(CMEDIAN, 1), *libraries("median")],
    ),
    Job(
        "Median 3³, 512³",
        "ct512.nrrd",
        gput("filter -k median:3"),
        [library("cupy", "median")],
        devices=("gpu",),
    ),
    Job("`resample` to half, 512³", "ct512.nrrd", gput(PREVIEW[1]), [unu(PREVIEW[1], 1)]),
    reslice("Oblique `reslice`, 512³", "ct512.nrrd", "0.3,0.4,0.5", "vtk", "SimpleITK"),
    reslice("`reslice` across the planes, 512³", "ct512.nrrd", "0.02,1.55,0.03", "vtk"),
    replace(
        reslice("Oblique `reslice`, 512³ float", "float512.nrrd", "0.3,0.4,0.5", "cupy"),
        devices=("gpu",),
    ),
    Job(
        "Crop, resample, project, quantize, 512³",
        "ct512.nrrd",
        f"gput {PREVIEW[0]} -i $IN then {' then '.join(PREVIEW[1:])} -o $OUT",
        [Peer("unu", f"<$IN teem-unu {' | teem-unu '.join(PREVIEW)} -o $OUT", "teem-unu", 1)],
    ),
    label_statistics("512³", "components512.nrrd", library("SimpleITK", "stats", 1e-6)),
    label_statistics("512³, noise of 1000 labels", "speckles512.nrrd"),
    label_statistics("512³, a million cubes", "cubes512.nrrd"),
    label_statistics("512³, noise of a million labels", "static512.nrrd"),
    as_in_unu("histo -b 1000", "`histo`, 512³", "ct512.nrrd"),
    as_in_unu("heq -b 3000", "`heq`, 512³", "ct512.nrrd", 1),
    *(
        as_in_unu(f"project -a {axis} -m sd", f"`project -a {axis} -m sd`, 512³", "ct512.nrrd")
        for axis in range(3)
    ),
    replace(as_in_unu("axmerge -a 1", "`axmerge`, 512³", "ct512.nrrd"), devices=("cpu",)),
    Job(
        "`label -c 3`, 512³",
        "mask512.nrrd",
        gput("label -c 3"),
        # unu numbers the background's components too.
        [replace(unu("ccfind -c 3"), has_result=False), *labellers()],
    ),
    Job("`label -c 3`, half noise", "half512.nrrd", gput("label -c 3"), labellers()),
    Job("`label -c 3`, a spiral", "spiral512.nrrd", gput("label -c 3"), labellers()),
    Job("`label -c 3`, a million objects", "dots512.nrrd", gput("label -c 3"), labellers()),
    distance("512³", "mask512.nrrd"),
    distance("half noise", "half512.nrrd"),
    distance("sparse noise", "specks512.nrrd"),
    distance("a spiral", "spiral512.nrrd"),
    Job(
        "`morph dilate -r 5`, 512³",
        "mask512.nrrd",
        gput("morph dilate -r 5"),
        # Its ball has a radius of 5.5.
        [library("SimpleITK", "dilate", 0, 0.01)],
    ),
    Job("`morph dilate -r 50`, 512³", "mask512.nrrd", gput("morph dilate -r 50")),
    Job("`morph dilate -r 5`, half noise", "half512.nrrd", gput("morph dilate -r 5")),
    Job("`morph dilate -r 5`, sparse noise", "specks512.nrrd", gput("morph dilate -r 5")),
    replace(
        as_in_unu("shuffle -a 2 -p $(seq 511 -1 0)", "`shuffle`, through Teem, 512³", "ct512.nrrd"),
        devices=("cpu",),
    ),
    rearranging("permute -p 2 1 0", "permute"),
    rearranging("flip -a 0", "flip"),
    rearranging("pad -min -8 -8 -8 -max M+8 M+8 M+8", "pad"),
    Job(
        "`join -a 0` of two, 512³",
        "ct512.nrrd",
        "gput join -a 0 -i $IN $IN -o $OUT",
        [Peer("unu", "teem-unu join -a 0 -i $IN $IN -o $OUT", "teem-unu"), library("cupy", "join")],
    ),
    Job(
        "Raw copy, 512³",
        "ct512.nrrd",
        gput("copy"),
        [unu("save -f nrrd"), Peer("cp", "cp $IN $OUT", "cp"), library("cupy", "copy")],
    ),
    Job("Write gzip, 256³", "ct256.nrrd", gput("copy -e gzip"), [unu("save -f nrrd -e gzip")]),
    Job("Read gzip, 512³", "gzip512.nrrd", gput("copy"), [unu("save -f nrrd -e raw")]),
    Job(
        "Gaussian σ = 2, .nii.gz to .nii.gz, 512³",
        "ct512.nii.gz",
        gput("filter -k gauss:2"),
        # It cuts the kernel elsewhere, and weighs the edges otherwise.
        [Peer("niimath", "niimath $IN -p $(nproc) -s 2 $OUT -odt input", "niimath", 23)],
        "out.nii.gz",
        ("cpu",),
    ),
    *(
        Job(
            f"Read a TIFF stack, {name}, 512³",
            f"{name.lower()}512.tif",
            gput("save"),
            [library("tifffile", "read")],
            devices=("cpu",),
        )
        for name in ("deflate", "LZW")
    ),
    *(
        Job(
            f"DICOM to NRRD, {name}, 512²×400",
            f"{stem}400.dicom",
            gput("save"),
            [Peer("dcm2niix", "dcm2niix -e y -b n -y n -z n -f out -o . $IN", "dcm2niix")],
            devices=("cpu",),
        )
        for stem, name in {"raw": "raw", "jpeg": "lossless JPEG", "j2k": "JPEG 2000"}.items()
    ),
    *(
        Job(
            f"`project` of DICOM in 64M, 512²×{count}",
            f"raw{count}.dicom",
            gput("project -a 2 -m max --memory 64M"),
            devices=("cpu",),
        )
        for count in (500, 5000)
    ),
    Job(
        "Sepia, 24-megapixel PNG",
        "photo.png",
        gput("sepia"),
        [
            Peer("vips", f"printf '{SEPIA_MATRIX}' >m; vips recomb $IN $OUT m", "vips", 1),
            library("cv2", "sepia", 1),
        ],
        "out.png",
    ),
    Job(
        "`quantize`, 640² to PNG",
        "picture.nrrd",
        gput("quantize -b 8"),
        [unu("quantize -b 8")],
        "out.png",
    ),
    mip("Oblique MIP, 64³", "ct64.nrrd", 64),
    Job(
        "Oblique MIP, 256³, cold cache",
        "ct256.nrrd",
        'export GPUT_{SYSTEM_,}CACHE_DIR=$(mktemp -dp "$PWD" cold.XXXX); '
        f"CUDA_CACHE_DISABLE=1 {gput(gput_mip(256))}",
        mip("", "", 256).peers,
        devices=("gpu",),
    ),
    project("`project`, 512³ uchar", "uchar512.nrrd", 2),
    project("`project`, 512³ float", "float512.nrrd", 2),
    gauss("Gaussian, 512³ uchar", "uchar512.nrrd", 200),
    gauss("Gaussian, 512³ float", "float512.nrrd"),
    Job(
        "Box 3³, 512³ float",
        "float512.nrrd",
        gput("filter -k box:3"),
        [unu("resample -s x1 x1 x1 -k box:3", 0.01), *libraries("box", 0.01)],
    ),
    Job(
        "`1op sqrt`, 512³ float",
        "float512.nrrd",
        gput("1op sqrt"),
        [unu("1op sqrt"), library("cupy", "sqrt")],
        devices=("gpu",),
    ),
    *(replace(job, peers=job.peers[:2]) for job in (LARGE_PROJECT, LARGE_QUANTIZE)),
    batch(8, "cpu"),
    batch(200, "gpu"),
    turntable(36, 256, "cpu"),
    turntable(360, 512, "gpu"),
]
