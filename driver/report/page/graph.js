// Draws a directed graph in layers, after Sugiyama, Tagawa and Toda (1981).

const MOST_NODES = 400;
const CHARACTER_WIDTH = 7.9;
const NODE_HEIGHT = 26;
const LONGEST_LABEL = 44;

const shortened = text => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 3)}...` : text);

// Nodes get even ranks, which leaves a layer between them for the labels. An edge that closes a cycle runs back.
function rankNodes(nodes, edges) {
  const order = [];
  const visit = node => {
    node.visit = 'open';
    for (const edge of node.leaving) {
      edge.isBack = nodes[edge.to].visit === 'open';
      if (!nodes[edge.to].visit) visit(nodes[edge.to]);
    }
    node.visit = 'done';
    order.unshift(node);
  };
  nodes.forEach(node => Object.assign(node, {rank: 0, leaving: []}));
  edges.forEach(edge => nodes[edge.from].leaving.push(edge));
  nodes.forEach(node => node.visit || visit(node));
  for (const node of order) {
    for (const edge of node.leaving.filter(edge => !edge.isBack)) {
      nodes[edge.to].rank = Math.max(nodes[edge.to].rank, node.rank + 2);
    }
  }
}

// Gives each edge its `points`: its ends, and one in each layer between them.
function makeLayers(nodes, edges) {
  const layers = [];
  const add = point => {
    Object.assign(point, {above: [], below: []});
    (layers[point.rank] = layers[point.rank] || []).push(point);
    return point;
  };
  nodes.forEach(add);
  for (const edge of edges) {
    const [top, bottom] = (edge.isBack ? [edge.to, edge.from] : [edge.from, edge.to]).map(at => nodes[at]);
    const between = [];
    for (let rank = top.rank + 1; rank < Math.max(bottom.rank, top.rank + 2); ++rank) {
      between.push(add({rank, label: ''}));
    }
    edge.labelled = between[edge.isBack ? between.length - 1 : 0];
    edge.labelled.label = edge.label || '';
    edge.points = [top, ...between, bottom];
    edge.points.slice(1, top === bottom ? 2 : undefined).forEach((point, index) => {
      point.above.push(edge.points[index]);
      edge.points[index].below.push(point);
    });
  }
  return layers;
}

// Each sweep moves every point towards the mean of its neighbours, as far as the others leave room.
function spread(layers, breadthOf) {
  const pack = layer => {
    const gapBefore = index => (breadthOf(layer[index - 1]) + breadthOf(layer[index])) / 2;
    const forward = layer.map(point => point.across);
    const backward = [...forward];
    for (let index = 1; index < layer.length; ++index) {
      const mirrored = layer.length - index;
      forward[index] = Math.max(forward[index], forward[index - 1] + gapBefore(index));
      backward[mirrored - 1] = Math.min(backward[mirrored - 1], backward[mirrored] - gapBefore(mirrored));
    }
    layer.forEach((point, index) => { point.across = (forward[index] + backward[index]) / 2; });
  };
  layers.forEach(layer => {
    layer.forEach(point => { point.across = 0; });
    pack(layer);
  });
  for (let sweep = 0; sweep < 9; ++sweep) {
    for (const layer of sweep % 2 ? [...layers].reverse() : layers) {
      for (const point of layer) {
        const near = sweep % 2 ? point.below : point.above;
        if (near.length) point.across = near.reduce((sum, other) => sum + other.across, 0) / near.length;
      }
      layer.sort((left, right) => left.across - right.across);
      pack(layer);
    }
  }
}

// `nodes` are {label, state, href}, and `edges` are {from, to, label, state}.
function drawGraph(nodes, edges, isSideways) {
  if (nodes.length > MOST_NODES) return note(`The graph has over ${MOST_NODES} nodes, too many to draw.`);
  rankNodes(nodes, edges);
  const layers = makeLayers(nodes, edges);
  const widthOf = point => shortened(point.label).length * CHARACTER_WIDTH + (point.leaving ? 18 : 0);
  const heightOf = point => (point.leaving ? NODE_HEIGHT : 0);
  const [breadthOf, depthOf] = isSideways ? [heightOf, widthOf] : [widthOf, heightOf];
  spread(layers, point => breadthOf(point) + (isSideways ? 7 : 16));

  let depth = 0;
  let [least, most] = [Infinity, -Infinity];
  for (const layer of layers) {
    const thickness = layer.reduce((deepest, point) => Math.max(deepest, depthOf(point)), 0);
    for (const point of layer) {
      point.along = depth + 20 + thickness / 2;
      point.clearance = thickness / 2;
      least = Math.min(least, point.across - breadthOf(point) / 2 - 20);
      most = Math.max(most, point.across + breadthOf(point) / 2 + 20);
    }
    depth += thickness + (isSideways ? 40 : 24);
  }
  const at = (across, along) => (isSideways ? [along, across - least] : [across - least, along]);
  const centreOf = point => {
    const [x, y] = at(point.across, point.along);
    return {x, y, 'text-anchor': 'middle', 'dominant-baseline': 'central'};
  };

  const drawEdge = ({points, isBack, labelled, state}) => {
    // An edge that runs back keeps to one side of its nodes' middles.
    const sideOf = point => point.across + (isBack && point.leaving ? breadthOf(point) / 4 : 0);
    const [top, bottom] = [points[0], points[points.length - 1]];
    const stops = [[sideOf(top), top.along + depthOf(top) / 2]];
    points.slice(1, -1).forEach(point => stops.push(
      [point.across, point.along - point.clearance], [point.across, point.along + point.clearance]));
    stops.push(top === bottom ? [top.across, stops[0][1]] : [sideOf(bottom), bottom.along - depthOf(bottom) / 2]);
    const curves = stops.slice(1).map(([across, along], index) => {
      const middle = (stops[index][1] + along) / 2;
      return `C${at(stops[index][0], middle)} ${at(across, middle)} ${at(across, along)}`;
    });
    const [across, along] = stops[isBack ? 0 : stops.length - 1];
    const base = along + (isBack ? 7 : -7);
    return svg('g', {class: `edge ${state || ''}`},
      svg('path', {d: `M${at(...stops[0])}${curves.join('')}`}),
      svg('polygon', {points: `${at(across, along)} ${at(across - 3.5, base)} ${at(across + 3.5, base)}`}),
      svg('text', centreOf(labelled), shortened(labelled.label)));
  };
  const drawNode = node => {
    const {x, y} = centreOf(node);
    const width = widthOf(node);
    return svg('a', {href: node.href, class: node.state}, svg('title', {}, node.label),
      svg('rect', {x: x - width / 2, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: 5}),
      svg('text', centreOf(node), shortened(node.label)));
  };
  const [width, height] = at(most, depth + 20);
  return html('div', {class: 'graph'}, svg('svg', {width, height}, edges.map(drawEdge), nodes.map(drawNode)));
}

