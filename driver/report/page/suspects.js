// suspects.html: the most suspicious lines, and the sources as a heat map.

function heatMap(text, file, suspects) {
  const byLine = new Map(suspects.map(suspect => [suspect.line, suspect]));
  return html('div', {class: 'source'}, html('div', {class: 'lines'}, splitSource(text).map((pieces, index) => {
    const suspect = byLine.get(index + 1);
    const heat = suspect && (suspect.remedy ? 1 : 0.7 * suspect.ochiai ** 2);
    return html('div', {
      class: 'line', id: suspect && `line${file}-${index + 1}`,
      style: suspect && `background: rgb(255 ${Math.round(190 - 150 * heat)} 0 / ${0.08 + 0.42 * heat})`,
    }, html('span', {}, index + 1), html('span', {}, suspect && `#${suspect.rank}`),
    html('span', {}, suspect && suspect.ochiai.toFixed(2)), html('span', {}, coloured(pieces)));
  })));
}

function showSuspects({about, suspects, files}) {
  const paths = Object.keys(files);
  const lines = paths.map(path => files[path].split('\n'));
  document.title = 'Suspects - Allele';
  fill(document.querySelector('nav'), {}, [html('strong', {}, 'Allele')]);
  fill(document.querySelector('main'), {}, [
    html('h1', {}, 'Suspects'),
    note(about),
    table(['Rank', 'Line', 'Ochiai', 'Text', 'Remedy'], suspects.slice(0, 20).map(suspect => {
      const file = paths.indexOf(suspect.file);
      return [
        suspect.rank, link(`#line${file}-${suspect.line}`, `${suspect.file}:${suspect.line}`),
        suspect.ochiai.toFixed(2), code((lines[file][suspect.line - 1] || '').trim()), suspect.remedy,
      ];
    })),
    paths.map((path, file) =>
      [heading(path), heatMap(files[path], file, suspects.filter(suspect => suspect.file === path))]),
  ]);
}

showSuspects(readData());
