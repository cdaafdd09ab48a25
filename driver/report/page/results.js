// The embedded results, and what the views look up in them. docs/reports.md describes the details.

const {report, details, sources, suite, otherPages} = readData();
const {goals, functions} = details;
const isVerified = 'predicted' in report.criteria.branch;

const fileAt = new Map(details.files.map((file, place) => [file.path, place]));
details.files.forEach(file => Object.assign(file, {functions: [], branches: new Map()}));
functions.forEach((owner, place) => {
  Object.assign(owner, {place, callers: [], branches: [], further: []});
  details.files[owner.file].functions.push(owner);
});
functions.forEach(caller => caller.calls.forEach(callee => functions[callee].callers.push(caller.place)));
for (const goal of goals.filter(goal => goal.kind === 'branch')) {
  const owner = functions[goal.function];
  const byLine = details.files[owner.file].branches;
  owner.branches.push(goal);
  byLine.set(goal.line, [...byLine.get(goal.line) || [], goal]);
}
goals.filter(goal => goal.criterion).forEach(goal => functions[goal.function].further.push(goal));

const infeasibleGoals = goals.filter(goal => goal.infeasible && goal.kind !== 'block');

const countOf = things => ({total: things.length, covered: things.filter(thing => thing.hits > 0).length});
const stateOf = ({covered, total}) => (covered === 0 ? 'open' : covered < total ? 'partial' : 'covered');
const stateOfFunction = owner => stateOf(countOf([goals[owner.entry], ...owner.branches]));
const shownPair = condition => condition.pairs.find(pair => pair.every(vector => goals[vector].hits > 0));
const conditionsOf = owner => owner.decisions.flatMap(decision => decision.conditions)
  .filter(condition => !condition.constant).map(condition => ({hits: shownPair(condition) ? 1 : 0}));

const lineLink = (file, line) => link(`#/file/${file}/${line}`, `${sources[file].name}:${line}`);
const placeLink = ({file, line}) =>
  (fileAt.has(file) ? lineLink(fileAt.get(file), line) : file && `${file.split('/').pop()}:${line}`);
const functionLink = owner => link(`#/function/${owner.place}`, owner.name);
const testLink = place => link(`#/test/${place}`, report.tests[place].name);

