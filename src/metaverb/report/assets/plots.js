// Plots, drawn with Observable Plot. Each SVG holds its own labels and legend, so that a saved one is complete.

// Okabe and Ito's colours, which readers with a colour vision deficiency can tell apart.
const SERIES_COLORS = ["#0072b2", "#d55e00", "#009e73"];
const ACCENT_COLOR = "#9a3412", MUTED_COLOR = "#566173";
const CHARACTER_WIDTH = 7, MAX_PLOT_WIDTH = 900;

const measurePlotWidth = (container) => Math.min(container.clientWidth || MAX_PLOT_WIDTH, MAX_PLOT_WIDTH);

function createFigure(name, description, options) {
  const style = { fontFamily: "Helvetica, Arial, sans-serif", fontSize: "12px", color: "#1d2430", background: "white" };
  const svg = Plot.plot({ style, ariaLabel: description, marginBottom: 44, ...options });
  svg.role = "img";
  return createElement("figure", { id: `${name}-plot` }, svg, createSaveButton(name, "SVG", () => downloadSvg(name, svg)));
}

// Plots the estimate `row[state.measure]` of each of `rows` as a dot with its interval. `getColor` takes an estimate.
function createIntervalFigure(name, axisLabel, rows, width, getColor = () => ACCENT_COLOR) {
  const points = rows.map((row, index) => {
    const estimate = row[state.measure], [value, low, high] = estimate;
    return { index, value, low, high, color: getColor(estimate) };
  });
  const labels = rows.map((row) => truncateText(row.name, Math.floor((0.45 * width) / CHARACTER_WIDTH)));
  return createFigure(name, `${axisLabel}, with 95% intervals. The table has the values.`, {
    width,
    height: 56 + 26 * rows.length,
    marginTop: 10,
    marginLeft: 14 + CHARACTER_WIDTH * d3.max(labels, (label) => label.length),
    x: { label: null, grid: true, nice: true, ticks: Math.floor(width / 110) },
    y: { type: "point", domain: d3.range(rows.length), label: null, tickSize: 0, tickPadding: 8, tickFormat: (index) => labels[index] },
    color: { type: "identity" },
    marks: [
      Plot.text([axisLabel], { frameAnchor: "bottom-right", dy: 38, dx: 15 }),
      Plot.ruleX([0], { stroke: MUTED_COLOR }),
      Plot.ruleY(points, { y: "index", x1: "low", x2: "high", stroke: "color", strokeWidth: 2 }),
      Plot.dot(points, { y: "index", x: "value", fill: "color", r: 4.5 }),
    ],
  });
}
