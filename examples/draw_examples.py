"""Makes the example collections' files. Needs espeak-ng and the DejaVu fonts.

Everything is drawn or synthesised here, and shows no real person, place or object.
"""

import math
import random
import subprocess
import tempfile
from pathlib import Path

import av
import pymupdf
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

HERE = Path(__file__).parent
PAPER, INK = (232, 220, 190), (66, 48, 32)

ORDERS = (
    "The regiment will march at first light with three days of cooked rations and forty rounds "
    "in the cartridge box. Company officers will see that canteens are filled before leaving the "
    "camp, and that the sick are sent to the surgeon at the mill. The wagons will follow by the "
    "river road under a guard of twenty men. No fires will be lighted after dark, and no man will "
    "leave the ranks without permission. By order of the colonel commanding."
)
INTERVIEWS = {
    "tape-01": "I started at the cotton mill when I was sixteen. We walked along the river every "
    "morning before the whistle blew.",
    "tape-02_side_a": "The flood came in the spring. The water reached the windows of the school.",
    "tape-02_side_b": "Afterwards the whole town helped to build the new bridge.",
    "tape-03": "My family kept the bakery on the corner for forty years.",
    "tape-04": "This part is about a private matter, and I would like it kept closed.",
}


def font(size: int, face: str = "DejaVuSerif") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(f"{face}.ttf", size)


def aged(picture: Image.Image, blur: float = 0.6) -> Image.Image:
    grain = Image.effect_noise(picture.size, 30).convert("RGB")
    return Image.blend(picture.filter(ImageFilter.GaussianBlur(blur)), grain, 0.06)


def mounted(grey: Image.Image, caption: str = "") -> Image.Image:
    toned = aged(ImageOps.colorize(grey, (38, 24, 14), (236, 216, 178)), 1.6)
    card = ImageOps.expand(toned, (26, 26, 26, 62), (222, 208, 176))
    place = (card.width / 2, card.height - 32)
    ImageDraw.Draw(card).text(place, caption, INK, font(17), anchor="mm")
    return card


def portrait(seed: int) -> Image.Image:
    shade = random.Random(seed).randint
    grey = ImageOps.invert(Image.radial_gradient("L").resize((360, 480))).point(
        lambda level: 90 + level // 2
    )
    draw, x = ImageDraw.Draw(grey), 180 + shade(-14, 14)
    draw.ellipse((x - 140, 285, x + 140, 680), shade(25, 60))
    draw.rectangle((x - 26, 250, x + 26, 305), 170)
    draw.ellipse((x - 58, 120, x + 58, 275), 196)
    draw.chord((x - 62, 104, x + 62, 230), 180, 360, shade(20, 70))
    if seed % 2:
        draw.chord((x - 56, 170, x + 56, 292), 0, 180, 70)
    for side in (-24, 24):
        draw.ellipse((x + side - 9, 186, x + side + 9, 196), 70)
    for y in range(330, 480, 34):
        draw.ellipse((x - 6, y, x + 6, y + 12), 215)
    return mounted(grey)


def camp(seed: int) -> Image.Image:
    shade = random.Random(seed).randint
    grey = Image.linear_gradient("L").resize((560, 380)).point(lambda level: 235 - level // 2)
    draw = ImageDraw.Draw(grey)
    for x in range(0, 560, 9):
        draw.ellipse((x - 22, shade(125, 165), x + 22, 215), shade(55, 95))
    draw.rectangle((0, 205, 560, 380), 140)
    for row in range(3):
        for x in range(shade(0, 50), 600, 70 + 45 * row):
            y, size = 232 + 52 * row, 24 + 17 * row
            draw.polygon([(x - size, y), (x, y - 1.2 * size), (x + size, y)], shade(205, 240))
            draw.polygon([(x - size / 4, y), (x, y - size), (x + size / 4, y)], 50)
    return mounted(grey)


def handwriting(seed: int, heading: str) -> Image.Image:
    chance, page = random.Random(seed), Image.new("RGB", (480, 620), PAPER)
    draw = ImageDraw.Draw(page)
    draw.text((440, 40), heading, INK, font(18), anchor="ra")
    for y in range(110, 580, 28):
        x = 44.0
        while x < 390:
            heights = [chance.choice((4, 4, 5, 4, 11)) for _ in range(chance.randint(2, 7))]
            turns = [step / 12 for step in range(12 * len(heights))]
            stroke = [
                (
                    x + 8 * t + 3 * math.sin(t * math.tau),
                    y - heights[int(t)] * (1 - math.cos(t * math.tau)) / 1.3,
                )
                for t in turns
            ]
            draw.line(stroke, INK, 1)
            x += 8 * len(heights) + 11
    return aged(page, 0.4)


def plan(seed: int, title: str) -> Image.Image:
    chance, sheet = random.Random(seed), Image.new("RGB", (600, 440), PAPER)
    draw = ImageDraw.Draw(sheet)
    for x, y in ((130, 130), (460, 320), (480, 110)):
        for ring in range(12, 80, 11):
            turns = [step / 40 * math.tau for step in range(41)]
            reach = [ring * (1 + 0.2 * math.sin(3 * t + x)) for t in turns]
            points = zip(reach, turns, strict=True)
            draw.line([(x + r * math.cos(t), y + r * math.sin(t)) for r, t in points], "tan")
    draw.line([(300 + 50 * math.sin(y / 60), y) for y in range(20, 420)], (96, 136, 168), 9)
    draw.line([(20, 300), (200, 250), (400, 215), (580, 200)], INK, 2)
    for colour, left in (("navy", 150), ("firebrick", 380)):
        for _ in range(6):
            x, y = left + chance.randint(0, 70), chance.randint(150, 300)
            draw.rectangle((x, y, x + 7, y + 24), colour)
    draw.rectangle((18, 18, 582, 422), outline=INK, width=3)
    draw.text((36, 388), title, INK, font(20))
    return aged(sheet)


def steamer(caption: str) -> Image.Image:
    sheet = Image.new("RGB", (600, 440), PAPER)
    draw = ImageDraw.Draw(sheet)
    for y in range(30, 380, 4):
        swell = 0 if y < 270 else 2
        line = [(x, y + swell * math.sin(x / 9 + y)) for x in range(30, 571, 3)]
        draw.line(line, INK if swell else (190, 176, 148))
    draw.polygon([(130, 255), (480, 255), (445, 298), (165, 298)], INK)
    draw.rectangle((200, 215, 410, 255), PAPER, INK, 2)
    draw.ellipse((330, 222, 410, 302), PAPER, INK, 3)
    for x in (235, 270):
        draw.rectangle((x, 125, x + 14, 215), INK)
        for puff in range(7):
            left, top = x + 24 * puff, 104 - 9 * puff
            draw.ellipse((left, top, left + 34, top + 20), (140, 126, 104))
    draw.rectangle((28, 28, 572, 382), outline=INK, width=2)
    draw.text((300, 408), caption, INK, font(19), anchor="mm")
    return aged(sheet, 0.4)


def canteen() -> Image.Image:
    photo = Image.linear_gradient("L").resize((480, 480)).point(lambda v: 238 - v // 6)
    photo = photo.convert("RGB")
    draw = ImageDraw.Draw(photo)
    draw.ellipse((110, 410, 390, 448), (160, 160, 160))
    draw.arc((84, 30, 396, 460), 170, 10, (110, 84, 54), 12)
    draw.rectangle((220, 96, 260, 150), (130, 132, 134))
    draw.rectangle((226, 76, 254, 98), (170, 126, 80))
    for ring in range(146, 0, -2):
        level = 150 - ring // 2 + (14 if ring % 30 < 6 else 0)
        draw.ellipse(
            (240 - ring, 286 - ring, 240 + ring, 286 + ring), (level, level + 4, level + 8)
        )
    return aged(photo)


def printed_orders(path: Path) -> None:
    with pymupdf.open() as document:
        for number in (12, 13):
            page = document.new_page(width=360, height=480)
            page.insert_text((90, 70), f"GENERAL ORDERS, No. {number}", fontname="tibo")
            page.insert_textbox(pymupdf.Rect(50, 100, 310, 440), ORDERS, fontname="tiro")
        document.save(path, no_new_id=True, deflate=True)


def speak(text: str, path: Path) -> None:
    with tempfile.NamedTemporaryFile(suffix=".wav") as spoken:
        subprocess.run(
            ["espeak-ng", "-v", "en-us", "-s", "140", "-w", spoken.name, text], check=True
        )
        with av.open(spoken.name) as source, av.open(path, "w") as target:
            track = target.add_stream("mp3", rate=22050, layout="mono", bit_rate=32000)
            for frame in (*source.decode(audio=0), None):
                target.mux(track.encode(frame))


def main() -> None:
    pictures = {
        "box-1/cw-001.jpg": portrait(1),
        "box-1/cw-002.jpg": camp(2),
        "box-1/cw-003.jpg": handwriting(3, "4 May 1863"),
        "box-1/cw-004.jpg": steamer("A RIVER STEAMER"),
        "box-1/cw-005.jpg": canteen(),
        "box-1/cw-006.jpg": plan(6, "THE FORD AND THE MILL"),
        "box-2/cw-009.jpg": handwriting(9, "Ward 2"),
        "box-3/cw-010.jpg": camp(10),
        "box-3/cw-011.jpg": portrait(12),
        "box-3/cw-012.jpg": handwriting(12, "9 June 1864"),
        "box-3/cw-013.jpg": portrait(15),
        "box-3/cw-014.jpg": camp(14),
        "box-3/cw-015.jpg": steamer("THE SUPPLY BOAT"),
        **{f"box-2/cw-008/page-{n}.jpg": handwriting(20 + n, f"{n} July 1862") for n in (1, 2, 3)},
    }
    for name, picture in pictures.items():
        path = HERE / "civil-war" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        picture.save(path, quality=60)
    printed_orders(HERE / "civil-war/box-2/cw-007.pdf")
    for name, text in INTERVIEWS.items():
        speak(text, HERE / "oral-history/recordings" / f"{name}.mp3")


if __name__ == "__main__":
    main()
