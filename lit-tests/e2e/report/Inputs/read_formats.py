"""Usage: FOLDER. Prints what Python's own parsers find in the Cobertura and SARIF reports."""

import json
import sys
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

folder = Path(sys.argv[1])
coverage = ElementTree.parse(folder / "cobertura.xml").getroot()
for file in coverage.iter("class"):
    assert Path(coverage.findtext("sources/source"), file.get("filename")).exists()
    print("cobertura", file.get("filename"), "lines {lines-covered}/{lines-valid} branches "
          "{branches-covered}/{branches-valid} complexity {complexity}".format(**coverage.attrib))
    for line in file.iter("line"):
        if not line.get("condition-coverage", "100%").startswith("100%"):
            print("line", line.get("number"), "hits", min(int(line.get("hits")), 1),
                  line.get("condition-coverage"))

sarif = json.loads((folder / "faults.sarif").read_text())
(run,) = sarif["runs"]
for result in run["results"]:
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    place, reproducer = (result[key][0]["physicalLocation"] for key in ("locations", "relatedLocations"))
    root = unquote(run["originalUriBaseIds"]["SRCROOT"]["uri"]).removeprefix("file://")
    assert Path(root, unquote(reproducer["artifactLocation"]["uri"])).exists()
    print("sarif", sarif["version"], result["ruleId"],
          f"{unquote(place['artifactLocation']['uri'])}:{place['region']['startLine']}")
