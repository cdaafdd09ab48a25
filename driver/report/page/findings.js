// The view of what `allele check` has made of static analysers' findings.

const CLASSES = {fault: 'Faults', security: 'Security', questionable: 'Questionable code', rule: 'Coding rules'};
const VERDICTS = {confirmed: 'open', open: 'undecided', refuted: 'covered'};

function findingDetails(finding) {
  const verdict = html('strong', {class: VERDICTS[finding.verdict]}, finding.verdict);
  return html('details', {class: 'finding'},
    html('summary', {}, verdict, ' ', placeLink(finding), ` ${finding.message} `, code(finding.rule)),
    finding.proof && html('p', {}, `Proved: ${finding.proof}.`),
    finding.path.length > 0 && html('ol', {}, finding.path.map(step => html('li', {}, placeLink(step), ` ${step.message}`))),
    finding.reproducer && [
      note(`${finding.reproducer} ends in ${finding.failure}:`),
      suite[finding.reproducer] !== null && listing(suite[finding.reproducer]),
    ]);
}

function findingsView() {
  const ofClass = name => report.findings.filter(finding => finding.class === name);
  const density = count => (1000 * count / Math.max(report.lines_checked, 1)).toFixed(1);
  const settled = Object.keys(VERDICTS).map(verdict => report.findings.filter(finding => finding.verdict === verdict));
  return [
    html('h1', {}, 'Findings'),
    html('div', {class: 'cards'}, Object.entries(CLASSES).map(([name, title]) =>
      html('div', {class: 'card'}, title, html('strong', {}, ofClass(name).length),
        html('span', {class: 'note'}, `${density(ofClass(name).length)} per 1,000 lines`)))),
    note(`In ${counted(report.lines_checked, 'line')}. Faults and security findings: ${settled[0].length} `,
      `confirmed by a test, ${settled[2].length} refuted by a proof, ${settled[1].length} open.`),
    settled.flat().map(findingDetails),
    ['questionable', 'rule'].filter(name => ofClass(name).length > 0).map(name => [
      heading(CLASSES[name]),
      table(['Place', 'Finding', 'Rule'],
        ofClass(name).map(finding => [placeLink(finding), finding.message, code(finding.rule)])),
    ]),
  ];
}

// No test is kept, so the lines are marked by their findings.
function checkedFileView(file, chosen) {
  if (sources[file].text === null) return [html('h1', {}, sources[file].name), note('The file is gone, or has changed.')];
  const own = report.findings.filter(finding => fileAt.get(finding.file) === file);
  const rows = linesOf(file).map((pieces, index) => {
    const here = own.filter(finding => finding.line === index + 1);
    const state = here.some(finding => finding.verdict === 'confirmed') ? 'open' : here.length > 0 ? 'partial' : '';
    return [
      html('div', {class: `line ${state}${index + 1 === chosen ? ' chosen' : ''}`},
        html('span', {}, index + 1), html('span', {}), html('span', {}), html('span', {}, coloured(pieces))),
      here.length > 0 && html('div', {class: 'inspector'}, here.map(finding =>
        (finding.verdict ? findingDetails(finding) : html('div', {}, `${finding.message} `, code(finding.rule))))),
    ];
  });
  return [html('h1', {}, sources[file].name), html('div', {class: 'source'}, html('div', {class: 'lines'}, rows))];
}
