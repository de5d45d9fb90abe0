// Finds an element again from what was noted of it, on a page whose markup may have changed. cdp/page/clues.go says what each clue is.

/**
 * @typedef {object} Clues
 * @property {string} [role]
 * @property {string} [name]
 * @property {string} [testId]
 * @property {string} [field]
 * @property {string} [href]
 * @property {string} [selector]
 * @property {string} [section]
 * @property {string} [within]
 * @property {string} [pick]
 * @property {string} [by]
 * @property {string} [column]
 * @property {number[]} [at]
 */

/** @type {{element: Element, at: number[]} | null} Where in an element, such as a canvas, the pointer is to go. */
let wantedSpot = null;

const itemSelector = 'tr,li,article,[role=row],[role=listitem]';
const numberInText = /-?\d+(?:[.,\u00a0\u202f']\d+)*/;

/** A field is called by its label, and never by what it holds. @param {Element} element */
function calledBy(element) {
  const name = nameOf(element) || (isField(element) ? element.getAttribute('placeholder') ?? '' : visibleTextOf(element));
  return clipText(name, longestText);
}

/** @param {Element} element */
function kindOfElement(element) {
  const role = roleOf(element);
  return role && role !== 'generic' && role !== 'none' ? role : element.matches('input,canvas,svg') ? element.localName : 'text';
}

/** The separate texts on show in an element, without those of its buttons and fields. @param {Element} holder */
function piecesOf(holder) {
  const silent = 'button,select,textarea,script,style,[role=button],s,del';
  return [holder, ...elementsUnder(holder, (e) => !e.matches(silent)).take(400)]
    .filter((e) => hasOwnText(e) && !e.matches(silent) && hasBox(e) && !getComputedStyle(e).textDecorationLine.includes('line-through'))
    .map((element) => ({ element, text: clipText(flatChildren(element).map((node) => node instanceof Text ? node.data : ' ').join(''), longestText) }));
}

/**
 * The row or card of each element: the most around it that holds none of the others.
 * @param {Element[]} elements
 */
function itemsOf(elements) {
  /** @type {Map<Element, number>} */
  const held = new Map();
  for (const element of elements) for (const holder of lineageOf(element)) held.set(holder, (held.get(holder) ?? 0) + 1);
  return elements.map((element) => {
    let item = element;
    for (const holder of lineageOf(element).drop(1).take(12)) {
      if (held.get(holder) !== 1 || holder.matches('body,main') || holder.querySelector('h1,input[type=search]') || item.matches(itemSelector)) break;
      item = holder;
    }
    return item;
  });
}

/** The last mark is the decimal one, unless three digits follow it and no other kind comes before. @param {string} text */
function numberOf(text) {
  const written = numberInText.exec(text)?.[0] ?? '';
  const [, whole, mark, rest] = /^(.*)([.,])(\d+)$/.exec(written) ?? [];
  const decimal = mark && !whole.includes(mark) && (rest.length !== 3 || /[^\d-]|^-?0$/.test(whole));
  return Number(decimal ? `${whole.replace(/[^\d-]/g, '')}.${rest}` : written.replace(/[^\d-]/g, ''));
}

/** @param {Element} element */
function columnOf(element) {
  const cell = element.closest('td');
  const header = cell?.closest('table')?.rows[0]?.cells[cell.cellIndex];
  return header?.matches('th') ? clipText(header.textContent, 60) : '';
}

/** The texts with one number in them. Their shape has # in its place. @param {Element} holder */
function figuresIn(holder) {
  return piecesOf(holder).map((piece) => ({ ...piece, shape: piece.text.replace(numberInText, '#') }))
    .filter(({ shape, text }) => shape !== text && shape.length <= 24 && !/\d/.test(shape))
    .map(({ element, text, shape }) => ({ by: shape.replace(/s$/, ''), column: columnOf(element), value: numberOf(text) }));
}

/** @param {Element} element */
function sectionOf(element) {
  for (const holder of lineageOf(element).drop(1).take(12)) {
    const title = holder.matches('fieldset,form,section,dialog,nav,[role=dialog],[role=group],[role=radiogroup]') &&
      (holder.getAttribute('aria-label') ?? holder.querySelector('legend,h1,h2,h3,h4')?.textContent);
    if (title) return clipText(title, 60);
  }
  return '';
}

/** @type {Record<'testId' | 'field' | 'href', (element: Element) => string>} What may outlast a change of wording. */
const identifiers = {
  testId: (element) => element.getAttribute('data-testid') ?? element.getAttribute('data-test') ?? element.getAttribute('data-cy') ?? '',
  field: (element) => isField(element) && !isToggleInput(element) ? element.getAttribute('name') ?? '' : '',
  href: (element) => element instanceof HTMLAnchorElement && element.pathname.length > 1 && !element.search && !element.hash ? element.pathname : '',
};

/** Those on show that are of that kind, and not shut out by a dialog. @param {string} role */
function elementsOfKind(role) {
  const modal = openModal();
  const shown = elementsUnder(page.documentElement, (e) => e.checkVisibility() || getComputedStyle(e).display === 'contents')
    .filter((e) => kindOfElement(e) === role && (role !== 'text' || !hasManyParts(e)) && (faceOf(e) || e.matches('[type=file]'))).toArray();
  return modal && shown.some((e) => encloses(modal, e)) ? shown.filter((e) => encloses(modal, e)) : shown;
}

/** @param {Element} element */
const hasManyParts = (element) => element.getElementsByTagName('*').length > 30;

/**
 * Of elements one inside another, the innermost stands for all.
 * @param {Element[]} elements
 * @param {string} name
 */
function namedAmong(elements, name) {
  const wanted = wordsOf(name), named = elements.filter((e) => wordsOf(calledBy(e)) === wanted);
  const outer = new Set(named.flatMap((e) => lineageOf(e).drop(1).toArray()));
  return named.filter((e) => !outer.has(e));
}

/**
 * @param {Element[]} elements
 * @param {Clues} clues
 */
function picked(elements, { pick, by, column = '' }) {
  if (pick === 'first' || pick === 'last') return elements.slice(pick === 'first' ? 0 : -1).slice(0, 1);
  const sign = pick === 'lowest' ? 1 : -1;
  const values = itemsOf(elements).map((item) => figuresIn(item).filter((figure) => figure.by === by && figure.column === column).map(({ value }) => sign * value));
  // With two such figures in a row there is no telling, and the caller is told of all.
  if (values.some((found) => found.length > 1)) return elements;
  const best = values.flat().reduce((a, b) => Math.min(a, b), Infinity);
  return elements.filter((_, i) => values[i][0] === best).slice(0, 1);
}

/**
 * The first element of the kind in each row, for a row that is chosen by a rule and not by what its link says.
 * @param {Element[]} elements
 */
function firstOfEachRow(elements) {
  const rows = Map.groupBy(elements, (element) => rowAround(element));
  rows.delete(undefined);
  return [...rows.values()].map(([first]) => first);
}

/** One of a run of like items, outside the site's own menus. @param {Element} element */
function rowAround(element) {
  if (element.closest('nav,header,footer')) return undefined;
  return lineageOf(element).drop(1).take(8).find((holder) => holder.matches(itemSelector) ||
    !holder.matches('td,body') && !holder.querySelector('h1') && figuresIn(holder).length > 0 && piecesOf(holder).length > 1);
}

/**
 * A weaker clue is used only where the name finds nothing, and the row's own text never gives way.
 * @param {Clues} clues
 * @returns {{rank: number, elements: Element[]}}
 */
function elementsLike(clues) {
  const ofKind = elementsOfKind(clues.role ?? '');
  let rank = ranks.exact, elements = clues.name ? namedAmong(ofKind, clues.name) : clues.pick ? firstOfEachRow(ofKind) : [];
  const known = /** @type {(keyof typeof identifiers)[]} */ (Object.keys(identifiers)).filter((key) => clues[key]);
  for (const key of known) {
    if (!elements.length) [rank, elements] = [ranks.identifier, ofKind.filter((e) => identifiers[key](e) === clues[key])];
  }
  if (!elements.length && !clues.name && !clues.pick) {
    const unnamed = ofKind.filter((e) => !calledBy(e)), placed = unnamed.filter((e) => selectEverywhere(clues.selector || ':not(*)')?.includes(e));
    [rank, elements] = [ranks.identifier + 1, clues.within || !placed.length ? unnamed : placed];
  }
  if (clues.within) {
    const wanted = wordsOf(clues.within), items = itemsOf(elements);
    elements = elements.filter((_, i) => piecesOf(items[i]).some(({ text }) => wordsOf(text) === wanted));
  }
  if (clues.pick) return { rank, elements: picked(elements, clues) };
  /** @param {(element: Element) => boolean} fits */
  const narrow = (fits) => { if (elements.length > 1 && elements.some(fits)) elements = elements.filter(fits); };
  for (const key of known) narrow((e) => identifiers[key](e) === clues[key]);
  if (clues.section) narrow((e) => wordsOf(sectionOf(e)) === wordsOf(clues.section ?? ''));
  // Links to one place are one link.
  if (elements.every((e) => e instanceof HTMLAnchorElement && e.href && !e.hash && e.getAttribute('href') === elements[0].getAttribute('href') && !/^#|^javascript/.test(e.getAttribute('href') ?? ''))) {
    elements = elements.slice(0, 1);
  }
  return { rank, elements };
}

/** @param {Clues} clues */
commands.matchLike = (clues) => {
  const { rank, elements } = elementsLike(clues);
  wantedSpot = clues.at && elements.length ? { element: elements[0], at: clues.at } : null;
  return elements.length ? [{ rank, ids: usefulIds(elements, 0) }] : [];
};

/** @param {Element} element */
function selectorOf(element) {
  const path = [];
  for (const part of lineageOf(element).take(6)) {
    if (part.id && !/\d{3}|:/.test(part.id)) return [`#${CSS.escape(part.id)}`, ...path].join(' > ');
    const alike = [...part.parentElement?.children ?? []].filter((other) => other.localName === part.localName);
    path.unshift(alike.length > 1 ? `${part.localName}:nth-of-type(${alike.indexOf(part) + 1})` : part.localName);
  }
  return path.join(' > ');
}

/**
 * What will find an element again and, if it is one of a list, what could have been the reason for choosing it.
 * @param {Element} element
 */
function cluesTo(element) {
  const role = kindOfElement(element), name = calledBy(element);
  /** @type {Clues} */
  const clues = { role, name, section: sectionOf(element), selector: name ? '' : selectorOf(element) };
  for (const [key, read] of Object.entries(identifiers)) Object.assign(clues, { [key]: read(element) });
  const ofKind = elementsOfKind(role), named = name ? namedAmong(ofKind, name) : ofKind.filter((e) => !calledBy(e));
  const twins = named.includes(element) ? named : [element];
  const peers = twins.length > 1 || isField(element) ? twins : firstOfEachRow(ofKind);
  const list = peers.includes(element) ? peers : [element], index = list.indexOf(element), items = itemsOf(list);
  const others = items.filter((_, i) => i !== index).slice(0, 500), taken = new Set(others.flatMap((item) => piecesOf(item).map(({ text }) => wordsOf(text))));
  const texts = piecesOf(items[index]).map(({ text }) => text).filter((text) => !taken.has(wordsOf(text))).slice(0, 8);
  const rivals = others.flatMap(figuresIn);
  const extremes = figuresIn(items[index]).flatMap(({ by, column, value }) => {
    const rest = rivals.filter((rival) => rival.by === by && rival.column === column).map((rival) => rival.value);
    const pick = rest.length === 0 || rest.length > others.length ? '' : rest.every((other) => other > value) ? 'lowest' : rest.every((other) => other < value) ? 'highest' : '';
    return pick ? [{ pick, by, column }] : [];
  });
  const alone = elementsLike({ ...clues, selector: '', href: '', testId: '' }).elements.length === 1;
  return { clues, row: { texts, extremes, index, count: list.length, twins: twins.length > 1 && !alone } };
}

/** @param {number} id */
commands.cluesTo = (id) => {
  const element = elementOf(id);
  return element ? cluesTo(element).clues : {};
};
