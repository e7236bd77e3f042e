// Quantities as people read them.

/** @param {number} value */
const threeFigures = (value) => Number(value.toPrecision(3)).toLocaleString('en-GB', {maximumFractionDigits: 6});

/** @param {number} metres */
export const formatLength = (metres) => (metres < 1 ? `${threeFigures(metres * 1e3)} mm` : `${threeFigures(metres)} m`);
/** @param {number} kilograms */
export const formatMass = (kilograms) => `${threeFigures(kilograms)} kg`;
/** @param {number} seconds */
export const formatSeconds = (seconds) => `${seconds.toFixed(2)} s`;

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 999500 ? `${threeFigures(bytes / 1e3)} kB` : `${threeFigures(bytes / 1e6)} MB`;
}

/** @param {number} count @param {string} one @param {string} many */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString('en-GB')} ${count === 1 ? one : many}`;
}
