// The page's language, and the hospital's clock.

export const locale = {
  language: navigator.language.startsWith("zh") ? "zh" : "en",
  timeZone: undefined,
  clockError: 0,
  get tag() {
    return this.language === "zh" ? "zh-CN" : "en-GB";
  },
};

/** Turns `{key: [Chinese, English]}` into `t(key, ...values)`. An unknown key reads as itself. */
export function translator(words) {
  return (key, ...values) => {
    const word = Object.hasOwn(words, key) ? words[key][locale.language === "zh" ? 0 : 1] : key;
    return typeof word === "function" ? word(...values) : word;
  };
}

export function now() {
  return Date.now() - locale.clockError;
}

export function clock(time, options = {}) {
  return format(time, { hour: "2-digit", minute: "2-digit", hourCycle: "h23", ...options });
}

export function preciseClock(time) {
  return clock(time, { second: "2-digit" });
}

export function day(time) {
  const date = format(time, { month: "short", day: "numeric" });
  const weekday = format(time, { weekday: "short" });
  return locale.language === "zh" ? `${date} ${weekday}` : `${weekday} ${date}`;
}

export function moment(time) {
  return time && `${day(time)} ${clock(time)}`;
}

export function yuan(amount) {
  return amount && `¥${amount.replace(/\.00$/, "")}`;
}

function format(time, options) {
  return new Date(time).toLocaleString(locale.tag, { timeZone: locale.timeZone, ...options });
}
