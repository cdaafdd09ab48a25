// The views of the whole suite.

const CRITERIA = {
  branch: 'Branches', mcdc: 'MC/DC', line: 'Lines', conditions: 'Combinations', path: 'Basis paths',
  defuse: 'Def-use pairs', state: 'Transitions', object: 'Receivers', mutation: 'Mutants',
};
const MOST_FUNCTIONS_DRAWN = 150;

const calledOf = ({total, called}) => ({total, covered: called});

function progressChart() {
  const [width, height, left, bottom] = [720, 220, 44, 26];
  const seconds = Math.max(report.search_seconds, 0.01);
  const x = time => left + (width - left - 24) * time / seconds;
  const y = share => 10 + (height - bottom - 10) * (1 - share);
  const steps = report.progress.map(point =>
    `H${x(point.seconds)}V${y(point.branches / report.criteria.branch.total)}`);
  return svg('svg', {class: 'chart', viewBox: `0 0 ${width} ${height}`, role: 'img'},
    svg('title', {}, 'Branch coverage against the seconds of search'),
    [0, 0.25, 0.5, 0.75, 1].map(share => [
      svg('line', {x1: left, x2: x(seconds), y1: y(share), y2: y(share)}),
      svg('text', {x: left - 6, y: y(share) + 4, 'text-anchor': 'end'}, `${100 * share}%`),
      svg('text', {x: x(share * seconds), y: height - 6, 'text-anchor': 'middle'},
        `${Number((share * seconds).toPrecision(2))} s`),
    ]),
    svg('path', {d: `M${x(0)} ${y(0)}${steps.join('')}H${x(seconds)}`}));
}

function fileTable() {
  const rows = report.files.filter(file => fileAt.has(file.path)).map(file => {
    const place = fileAt.get(file.path);
    return [
      link(`#/file/${place}`, sources[place].name),
      ...[file.branches, file.mcdc, file.lines, calledOf(file.functions)].map(shareCell),
      ...sizeCells(linesOf(place)),
      details.files[place].functions.reduce((most, owner) => Math.max(most, owner.complexity), 0),
    ];
  });
  return table(['File', 'Branches', 'MC/DC', 'Lines run', 'API called', 'Lines', 'Comments', 'Most McCabe'], rows);
}

function changeList() {
  const marked = (lines, mark, state) => lines.map(line => html('span', {class: state}, `${mark} ${line}\n`));
  return report.changed.map(change => [
    html('p', {}, code(change.test), change.removed ? ` was removed: ${change.removed}` : ' has new assertions'),
    html('pre', {}, marked(change.before, '-', 'open'), marked(change.after, '+', 'covered')),
  ]);
}

function overview() {
  const shareCard = (title, count) => html('div', {class: 'card'}, title, html('strong', {}, percentOf(count)),
    html('span', {class: 'note'}, `${count.covered} of ${count.total}`,
      count.infeasible > 0 && `, ${count.infeasible} infeasible`), bar(count));
  const countCard = (title, list, href) =>
    html('a', {class: 'card', href}, title, html('strong', {}, list.length));
  return [
    html('h1', {}, 'Coverage'),
    html('div', {class: 'cards'},
      Object.entries(report.criteria).map(([name, count]) => shareCard(CRITERIA[name] || name, count)),
      report.criteria.defuse && shareCard('Definitions', report.criteria.defuse.all_defs),
      shareCard('API called', calledOf(report.functions)),
      countCard('Tests', report.tests, '#/tests'),
      countCard('Faults', report.faults, '#/faults')),
    note(isVerified
      ? 'The suite was built with a plain compiler and run; branches, MC/DC and lines are as llvm-cov counts them. '
      : 'These are the search\'s own figures: the suite has not been built and run. ',
    `The search ran ${counted(report.executions, 'test')} in ${report.search_seconds.toFixed(1)} s, `,
    `with seed ${report.seed}.`),
    report.changed.length > 0 && [heading('Changed since the last run'), changeList()],
    heading('Files'),
    fileTable(),
    report.progress.length > 0 && [heading('Branch coverage against time'), progressChart()],
  ];
}

function faultsView() {
  return [
    html('h1', {}, 'Faults'),
    report.faults.length === 0 && note('None was found.'),
    report.faults.map(fault => [
      heading(`${fault.kind} in ${fault.function}, `, placeLink(fault)),
      fault.description && html('p', {}, fault.description),
      note(fault.source),
      suite[fault.source] !== null && listing(suite[fault.source]),
    ]),
    report.misuses.length > 0 && [
      heading('Probable misuse'),
      note('These calls fail too, but break a rule of the interface. misuses.md has them in full.'),
      table(['Place', 'Function', 'Failure', 'Rule'],
        report.misuses.map(misuse => [placeLink(misuse), code(misuse.function), misuse.kind, misuse.rule])),
    ],
  ];
}

function testsView() {
  return [
    html('h1', {}, 'Tests'),
    table(['Test', 'File', 'Statements'],
      report.tests.map((test, place) => [testLink(place), test.file, test.statements])),
  ];
}

function mcdcView() {
  const rows = functions.flatMap(owner => owner.decisions.map(decision => [
    lineLink(owner.file, decision.line),
    functionLink(owner),
    code(shortened(decision.conditions.map(condition => condition.text).join(', '))),
    shareCell(countOf(conditionsOf({decisions: [decision]}))),
  ]));
  return [
    html('h1', {}, 'MC/DC'),
    note(rows.length ? 'A decision\'s line has its vectors and pairs.' : 'No decision has several conditions.'),
    rows.length > 0 && table(['Decision', 'Function', 'Conditions', 'Shown to decide alone'], rows),
  ];
}

function infeasibleView() {
  return [
    html('h1', {}, 'Infeasible'),
    note('The solver has proved that no call of its function reaches each of these, with any arguments or state.'),
    table(['Place', 'Condition or MC/DC vector', 'Outcome', 'Why'], infeasibleGoals.map(goal =>
      [lineLink(functions[goal.function].file, goal.line), code(goal.text), `${goal.side}`, goal.infeasible])),
  ];
}

function fileGraph() {
  const pairs = new Set(functions.flatMap(caller =>
    caller.calls.map(callee => `${caller.file} ${functions[callee].file}`)));
  return drawGraph(
    details.files.map((file, place) =>
      ({label: sources[place].name, href: `#/calls/${place}`, state: stateOf(countOf(file.lines))})),
    [...pairs].map(pair => pair.split(' ').map(Number)).filter(([from, to]) => from !== to)
      .map(([from, to]) => ({from, to})),
    true);
}

function callsView(file) {
  const owners = file === undefined ? functions : details.files[file].functions;
  const isByFile = file === undefined && functions.length > MOST_FUNCTIONS_DRAWN && details.files.length > 1;
  return [
    html('h1', {}, file === undefined ? 'Call graph' : `Calls within ${sources[file].name}`),
    note(isByFile ? 'Between files. Click one for the calls within it.' : 'Click a function for its control flow.',
      ' Calls through pointers are not shown.'),
    isByFile ? fileGraph() : callGraph(owners.map(owner => owner.place), () => true),
  ];
}

function variablesView() {
  const rows = details.variables.filter(variable => variable.share > 0).map(variable => [
    {content: `${(100 * variable.share).toFixed(1)}%`, key: variable.share},
    code(variable.name),
    placeLink(variable),
    code(variable.set_by.join(', ')),
  ]);
  return [
    html('h1', {}, 'Causal variables'),
    note('The fields, globals and parameters that most control the code\'s conditions.'),
    table(['Share', 'Variable', 'Declared at', 'Set by'], rows),
  ];
}

function skippedView() {
  const section = (title, titles, rows) =>
    [heading(title), rows.length ? table(titles, rows) : note('None.')];
  return [
    html('h1', {}, 'Skipped'),
    section('Functions that tests cannot call', ['Function', 'Place', 'Reason'],
      report.skipped.map(skipped => [code(skipped.name), placeLink(skipped), skipped.reason])),
    section('Constant conditions, which no figure counts', ['Condition', 'Place'],
      report.constant_conditions.map(constant => [code(constant.condition), placeLink(constant)])),
    section('Too large for a criterion', ['Criterion', 'Place', 'What'],
      report.too_large.map(large => [large.criterion, placeLink(large), large.what])),
    section('Sources that were left out', ['File', 'Reason'],
      (report.left_out || []).map(source => [source.path, source.reason])),
    section('Results that did not hold under a plain compiler', ['Result', 'Reason'],
      (report.dropped || []).map(dropped => [code(dropped.test || dropped.fault), dropped.reason])),
  ];
}

