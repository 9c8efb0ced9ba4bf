"""InPage and PDF files, built from the formats' descriptions."""

import struct

LETTERS = "ابپتٹثجچحخدڈذرڑزژسشصضطظعغفقکگلمنںوءیےہھ"
CODES = {letter: 0x81 + place for place, letter in enumerate(LETTERS)} | {" ": 0x20, "۔": 0xF3, "ئ": 0xA3}
CODES |= {digit: 0xD0 + place for place, digit in enumerate("۰۱۲۳۴۵۶۷۸۹")} | {"\u0653": 0xB3, "\u0654": 0xBF}
FREE, END = 0xFFFFFFFF, 0xFFFFFFFE


def old_codes(text):
    return b"".join(bytes([4, CODES[letter]]) if letter in CODES else letter.encode("cp1252") for letter in text)


def u32(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def inpage(stories, name="InPage100"):
    """Each story is a list of paragraphs. In the old kind, None stands for a break inside a story."""
    slots, font = (100, 86) if name == "InPage300" else (32, 54)
    stream = bytes(36) + u32(80) + bytes(40) + bytes(20) + struct.pack("<H", 2) + bytes(50)
    stream += u32(3) + b"abc" + u32(0) * (slots - 1) + u32(2 * font) + bytes(2 * font)
    later = b""
    for story in stories:
        for paragraph in story:
            if name == "InPage300":
                later += (data := f"{paragraph}\r".encode("utf-16-le"))
                stream += u32(len(data))
            else:
                stream += u32(0) + b"\1" if paragraph is None else u32(len(data := old_codes(paragraph) + b"\r")) + data
        stream += u32(0) + (b"" if name == "InPage300" else b"\0")
    return compound_file(name, stream + u32(FREE) + later)


def compound_file(name, stream):
    """One sector of FAT, one of directory, and the stream's sectors in reverse, so that it isn't contiguous."""
    stream = stream.ljust(4096, b"\7")
    sectors = [stream[start : start + 512].ljust(512, b"\0") for start in range(0, len(stream), 512)]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16) + struct.pack("<5H", 0x3E, 3, 0xFFFE, 9, 6) + bytes(6)
    header += u32(0, 1, 1, 0, 4096, END, 0, END, 0, 0, *[FREE] * 108)
    fat = u32(0xFFFFFFFD, END, END, *range(2, len(sectors) + 1)).ljust(512, b"\xff")

    def entry(name, kind, child, start, size):
        title = name.encode("utf-16-le").ljust(64, b"\0") + struct.pack("<HBB", 2 * len(name) + 2, kind, 1)
        return title + u32(FREE, FREE, child) + bytes(36) + u32(start, size, 0)

    directory = entry("Root Entry", 5, 1, END, 0) + entry(name, 2, FREE, len(sectors) + 1, len(stream))
    return header + fat + directory.ljust(512, b"\0") + b"".join(reversed(sectors))


def pdf(*pages, spans=False, font="Naskh", unmapped="", layout=None):
    """Each page is a list of lines, drawn from left to right. The letters in `unmapped` have no /ToUnicode entry.

    `layout` is given the drawn lines of a single page, and gives that page's drawing and a form's, named /X.
    """
    letters = sorted({letter for page in pages for line in page for letter in line})
    entries = " ".join(f"<{ord(c):04X}> <{0 if c in unmapped else ord(c):04X}>" for c in letters)
    cmap = (
        f"begincmap 1 begincodespacerange <0000> <FFFF> endcodespacerange\n1 beginbfchar\n{entries}\nendbfchar endcmap"
    )

    def glyph(letter):
        shown = f"<{ord(letter):04X}> Tj"
        return (
            f"/Span<</ActualText <FEFF{ord(letter):04X}>>> BDC {shown} EMC" if spans and letter in unmapped else shown
        )

    def drawn(line):
        visual = "".join(
            word if word.isascii() else word[::-1] for word in reversed(line.replace(" ", "| |").split("|"))
        )
        return " ".join(map(glyph, visual)) if spans else f"<{visual.encode('utf-16-be').hex()}> Tj"

    def stream(data):
        return f"<</Length {len(data)}>>\nstream\n{data}\nendstream"

    descendant = f"<</Type/Font/Subtype/CIDFontType2/BaseFont/{font}/DW 500>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(pages)))}]>>",
        f"<</Subtype/Type0/BaseFont/{font}/Encoding/Identity-H/DescendantFonts[{descendant}]/ToUnicode 4 0 R>>",
        stream(cmap),
    ]
    if layout:
        page, form = layout(*map(drawn, pages[0]))
        resources = "/Resources<</Font<</F 3 0 R>>/XObject<</X 7 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 900]{resources}/Contents 6 0 R>>")
        objects += [stream(page), stream(form).replace("<<", "<</Subtype/Form/Matrix[1 0 0 1 0 -40]", 1)]
    for lines in [] if layout else pages:
        resources = "/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 900]{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(
            stream(" ".join(f"BT /F 9 Tf 1 0 0 1 9 {800 - 20 * n} Tm {drawn(t)} ET" for n, t in enumerate(lines)))
        )
    data, offsets = "%PDF-1.7\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(f"{len(data):010} 00000 n \n")
        data += f"{number} 0 obj\n{body}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}"
    return f"{data}{table}trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF".encode()
