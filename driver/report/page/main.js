// Shows the view that the address names, as #/file/3/42 does line 42 of the fourth file.

const TABS = report.findings ? [['', 'Findings', findingsView], ['faults', 'Faults', faultsView]] : [
  ['', 'Overview', overview],
  ['tests', 'Tests', testsView],
  ['faults', 'Faults', faultsView],
  ['mcdc', 'MC/DC', mcdcView],
  ...infeasibleGoals.length ? [['infeasible', 'Infeasible', infeasibleView]] : [],
  ...furtherCriteria.length ? [['goals', 'Goals', goalsView]] : [],
  ...report.machines.length ? [['machines', 'State machines', machinesView]] : [],
  ['calls', 'Call graph', callsView],
  ['variables', 'Variables', variablesView],
  ['skipped', 'Skipped', skippedView],
];
const VIEWS = new Map([
  ...TABS.map(([name, , view]) => [name, view]), ['file', report.findings ? checkedFileView : fileView],
  ['function', functionView], ['test', testView],
]);
const LISTS = new Map([['file', sources], ['calls', sources], ['function', functions], ['test', report.tests]]);

function show() {
  const [name = '', ...words] = location.hash.split('/').slice(1);
  const numbers = words.map(Number);
  // An address that was kept from an earlier report may lead nowhere.
  const exists = VIEWS.has(name) && (numbers.length ? (LISTS.get(name) || [])[numbers[0]]
    : TABS.some(([tab]) => tab === name));
  const [nav, main] = ['nav', 'main'].map(tag => document.querySelector(tag));
  nav.replaceChildren(html('strong', {}, 'Allele'), ...TABS.map(([tab, title]) =>
    html('a', {href: `#/${tab}`, 'aria-current': tab === name ? 'page' : undefined}, title)),
  ...otherPages.map(page => link(page.name, page.title)));
  main.replaceChildren();
  fill(main, {}, exists ? VIEWS.get(name)(...numbers) : VIEWS.get('')());
  document.title = `${main.querySelector('h1').textContent} - Allele`;
  const chosen = main.querySelector('.chosen');
  window.scrollTo(0, chosen ? chosen.getBoundingClientRect().top + window.scrollY - 150 : 0);
}

window.addEventListener('hashchange', show);
show();
