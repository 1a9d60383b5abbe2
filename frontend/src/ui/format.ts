const LOCALE = "en-GB";
export const KM_H_PER_M_S = 3.6;

const decimal = (value: number, digits: number) => value.toFixed(digits);

/** A probability as a percentage. It never rounds to 0% or 100%: no ground is ever certain or cleared. */
export function percent(share: number, digits = 1): string {
  const step = 10 ** -digits;
  if (share > 0 && share * 100 < step / 2) return `<${decimal(step, digits)}%`;
  if (share < 1 && share * 100 >= 100 - step / 2) return `>${decimal(100 - step, digits)}%`;
  return `${decimal(share * 100, digits)}%`;
}

export const distance = (metres: number) =>
  metres < 999.5 ? `${decimal(metres, 0)} m` : `${decimal(metres / 1000, 1)} km`;

export const area = (squareMetres: number) =>
  squareMetres < 10_000 ? `${decimal(squareMetres, 0)} m²` : `${decimal(squareMetres / 1e6, 2)} km²`;

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(0, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  return minutes % 60 === 0 ? `${hours} h` : `${hours} h ${minutes % 60} min`;
}

export const position = ({ lat, lon }: { lat: number; lon: number }) => `${decimal(lat, 5)}, ${decimal(lon, 5)}`;

export const timeOfDay = (time: string | number, timeZone: string) =>
  new Date(time).toLocaleTimeString(LOCALE, { timeZone });

export const dateAndTime = (time: string | number, timeZone: string) =>
  new Date(time).toLocaleString(LOCALE, {
    timeZone,
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });

export const count = (number: number, noun: string, plural = `${noun}s`) => `${number} ${number === 1 ? noun : plural}`;

/** An identifier such as `temperate-flat` as words. Hyphens in ranges of numbers stay. */
export const words = (identifier: string) => identifier.replace(/(?<=\D)[-_]/g, " ");

const significant = (digits: number) =>
  new Intl.NumberFormat(LOCALE, { style: "percent", maximumSignificantDigits: digits });
const [TWO_DIGITS, THREE_DIGITS] = [significant(2), significant(3)];

/** Probability per unit of area. It passes 100% where much of the probability lies in less than that unit. */
export const density = (share: number) => (share < 0.1 ? TWO_DIGITS : THREE_DIGITS).format(share);
