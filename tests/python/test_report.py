import html
import json
import os
import re
import subprocess
from pathlib import Path

# A frame sets the width, since Chromium's window cannot be as narrow as a phone.
PROBE = """<iframe src="page.html" width="{width}" onload="
  const page = this.contentDocument, top = page.documentElement;
  document.body.textContent = JSON.stringify({{
    spare: top.clientWidth - top.scrollWidth,
    text: page.body.innerText,
    charts: [...page.querySelectorAll('svg')].map(chart => chart.getBoundingClientRect().width),
    outside: page.querySelectorAll('script, img, link, iframe, [src], [href]').length}})
"></iframe>"""


def chromium(*arguments):
    options = ["--headless", "--disable-gpu", "--allow-file-access-from-files", "--no-first-run"]
    options += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options += [f"--user-data-dir={Path.cwd() / 'profile'}"]
    # Chromium does not start as root with its sandbox.
    options += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = ["chromium", *options, *arguments]
    # A build with sanitisers preloads them, and Chromium has an allocator of its own.
    environment = os.environ | {"LD_PRELOAD": ""}
    done = subprocess.run(command, capture_output=True, check=True, timeout=120, env=environment)
    return done.stdout.decode()


def look(width):
    Path("probe.html").write_text(PROBE.format(width=width))
    dom = chromium("--dump-dom", Path("probe.html").resolve().as_uri())
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))


def test_gettysburg_fits_a_phone_and_prints(desk):
    desk("report", "cwb/gettysburg", "--output", "page.html")
    seen = look(360)
    assert seen["spare"] == 0
    assert seen["outside"] == 0
    assert sum(width > 300 for width in seen["charts"]) >= 3
    for words in ["Exact.", "Sampled, from 20,000 games", "Pickett", "41.7%", "gives no lengths"]:
        assert words in seen["text"]

    chromium("--print-to-pdf=page.pdf", Path("page.html").resolve().as_uri())
    printed = subprocess.check_output(["pdftotext", "page.pdf", "-"], text=True)
    assert 1 <= printed.count("\f") <= 4
    assert "Pickett" in printed


def test_names_stay_text_and_a_mod_is_compared(desk):
    name = "<img src=x onerror=alert(1)></svg><script>&amp;"
    Path("m.rules").write_text(
        f'mod "{name}" for "cwb/seven_pines"\nchange Force Huger: stage to 3\n'
        f'Force Odd {{ side = Confederate, stage = 1, name = "{name}" }}\n'
    )
    desk("report", "cwb/seven_pines", "--mod", "m.rules", "--output", "page.html")
    seen = look(1200)
    assert seen["outside"] == 0
    assert name in seen["text"]
    assert "arrival of Huger Division" in seen["text"].partition("What the mods change")[2]


def test_odds_beyond_the_solver_are_called_sampled(desk, root):
    page = desk("report", str(root / "examples/arnhem_victory.rules"), "--games", "3000").stdout
    assert "3,000 games" in page
    assert re.search(r"victory_points of Axis</td><td>[^<]*\(sampled\)", page)
    assert re.search(r"winner</td><td>[^<(]*</td>", page)
