// Tells Go what is done in this document while its tab is being recorded. cdp/page/witness.go has the form of a deed.

/** @type {{life: AbortController, flush: () => void} | null} */
let recorder = null;

/** @type {WeakSet<Element>} Once a field has held a secret, nothing of it is told or pictured. */
const heldSecret = new WeakSet();
const secretWords = /pass(word|code|phrase)|\bpin\b|\bcv[vc]|security code|card ?(number|no\b)|credit card|one time|\botp\b|verification code|api key|\bssn\b/;

/** @param {Element} field */
function keepsSecret(field) {
  const called = wordsOf(`${calledBy(field)} ${identifierWords(field.getAttribute('name'))} ${field.getAttribute('autocomplete')}`);
  if (isTextBox(field) && (isSecret(field) || secretWords.test(called))) heldSecret.add(field);
  return heldSecret.has(field);
}

commands.secretBoxes = () => selectAll('input,textarea').filter(keepsSecret).map(plainBoxOf);

/** @param {object} deed */
const tellOf = (deed) => Reflect.get(globalThis, 'openchromeDeed')(JSON.stringify({ ...deed, inFrame: window !== top }));

/** What a page says of itself, most telling first. The compiler takes what is new in it for the result of a step. */
function headlines() {
  return ['[role=status],[role=alert],[aria-live],output', 'h1', 'h2,h3,legend'].flatMap((selector) => selectAll(selector).slice(0, 30))
    .filter((e) => hasBox(e) && !e.closest(itemSelector)).map((e) => clipText(visibleTextOf(e), 200)).filter(Boolean).slice(0, 20);
}

/**
 * A label under which extract finds this text and no other, or else a selector.
 * @param {Element} element
 */
function markOf(element) {
  const text = squeeze(visibleTextOf(element)), table = element.closest('table');
  if (table && columnOf(element) && table.rows.length > 2) {
    return { name: table.caption?.textContent ?? 'rows', rows: selectAll('table').length === 1 ? 'table' : selectorOf(table), text };
  }
  const before = lineageOf(element).take(4).map((e) => squeeze(e.previousSibling?.textContent ?? '') || squeeze(e.previousElementSibling?.textContent ?? '')).find(Boolean);
  const label = [text.includes(':') && text.split(':')[0], columnOf(element), nameOf(element), before?.replace(/:$/, '')].find((candidate) => {
    const found = candidate && candidate.length < 60 ? labelled(candidate, page.body, new Grids()) : [];
    return found.length === 1 && (encloses(found[0].element, element) || encloses(element, found[0].element));
  });
  const testId = element.getAttribute('data-testid');
  const stable = [testId && `[data-testid="${CSS.escape(testId)}"]`, '[role=status]', 'h1'].find((selector) => selector && element.closest(selector) && selectAll(selector).length === 1);
  return label ? { name: label, label, text } : { name: testId ?? 'result', selector: stable || selectorOf(element), text };
}

/** @param {Element} field */
function fillOf(field) {
  if (field instanceof HTMLInputElement && field.type === 'file') return { kind: 'upload', values: [...field.files ?? []].map(({ name }) => name) };
  if (keepsSecret(field)) return { kind: 'fill', secret: true };
  if (field instanceof HTMLSelectElement) return { kind: 'fill', values: [...field.selectedOptions].map(({ label }) => label), list: field.multiple };
  if (isToggleInput(field)) return { kind: field.type === 'radio' ? 'choose' : 'toggle', values: [String(field.checked)] };
  return { kind: 'fill', values: [isTextBox(field) ? field.value : valueOfField(field)] };
}

commands.stopRecording = () => {
  recorder?.flush();
  recorder?.life.abort();
  recorder = null;
};

commands.startRecording = () => {
  commands.stopRecording();
  const life = new AbortController();
  /** @type {{field: Element, about: object, fill: object} | null} A field is told of once it is left, so that no part of a card number is. */
  let typing = null;
  let told = '', enteredAt = -Infinity, due = 0;

  const tellHeadlines = () => {
    const texts = headlines();
    if (told !== (told = location.href + texts)) tellOf({ kind: 'page', url: location.origin + location.pathname, values: texts });
  };
  const flush = () => {
    if (typing) tellOf({ ...typing.about, ...typing.fill });
    typing = null;
  };
  /** @param {object} deed */
  const tell = (deed) => {
    flush();
    tellHeadlines();
    tellOf(deed);
  };
  /** @param {Element} element */
  const about = (element) => ({ ...cluesTo(element), element: idOf(element), url: location.origin + location.pathname });
  /**
   * A page's own events are its answer to a deed, and not one. Ours, in an agent's action, may be untrusted too.
   * @template {keyof WindowEventMap} T
   * @param {T} type
   * @param {(event: WindowEventMap[T], target: Element) => void} handle
   */
  const on = (type, handle) => addEventListener(type, (event) => {
    const target = event.composedPath().find((node) => node instanceof Element);
    if (target && (event.isTrusted || actionWatch && type === 'input' && target.matches('select,input'))) handle(event, target);
  }, { capture: true, signal: life.signal });

  on('input', (_, target) => {
    const field = lineageOf(target).find(isEditor) ?? target;
    if (typing?.field !== field) flush();
    typing = { field, about: typing?.about ?? about(field), fill: fillOf(field) };
    if (field.matches('select,[type=checkbox],[type=radio],[type=file]')) flush();
  });
  on('focusout', flush);
  addEventListener('pagehide', flush, { signal: life.signal });
  on('keydown', (event, target) => {
    const chord = [event.ctrlKey && 'ctrl', event.metaKey && 'meta', event.altKey && 'alt'].filter(Boolean), { key } = event;
    const inField = isField(target) || target instanceof HTMLElement && target.isContentEditable;
    // What edits a field shows in its value, and what presses a button is a click.
    const counts = key === 'Escape' || (key === 'Enter' ? chord.length > 0 || target.matches('input') && inField || !inField && !isWidget(target)
      : !inField && !/^(Tab|Shift|Control|Meta|Alt|AltGraph|CapsLock|Dead|Process|Unidentified| |Page.*|F\d+)$/.test(key) && !(chord.length && /^[acflrtw]$/.test(key)));
    if (!counts || event.isComposing || event.repeat) return;
    if (key === 'Enter') enteredAt = event.timeStamp;
    tell({ kind: 'key', values: [[...chord, ...(event.shiftKey && key.length > 1 ? ['shift'] : []), key].join('+')] });
  });
  on('click', (event, target) => {
    if (event.altKey) {
      event.preventDefault();
      event.stopImmediatePropagation();
      target.animate({ boxShadow: ['0 0 0 3px #7c3aed', '0 0 0 3px #7c3aed00'] }, { id: CURSOR_ANIMATION, duration: 1500 });
      return keepsSecret(target) ? undefined : tell({ kind: 'mark', mark: markOf(target) });
    }
    const near = lineageOf(target).take(8).toArray();
    const element = near.find((e) => isWidget(e) || e instanceof HTMLLabelElement && e.control || e.matches('canvas')) ?? near.findLast(isControl);
    const partOfField = element?.matches('label,select,option,textarea,input:not([type=button],[type=submit],[type=reset],[type=image])') || element && isEditor(element);
    // Enter in a form clicks its button.
    if (event.detail === 0 && event.timeStamp - enteredAt < 100) return;
    const deed = { kind: partOfField && !element?.matches('[readonly]') ? 'focus' : element ? 'click' : 'touch', ...about(element ?? target) };
    if (element?.matches('canvas')) {
      const { x, y, width, height } = element.getBoundingClientRect();
      deed.clues.at = [(event.clientX - x) / width, (event.clientY - y) / height].map((part) => Math.round(part * 1000) / 1000);
    }
    tell({ ...deed, kind: event.detail === 2 && deed.kind === 'click' ? 'again' : deed.kind });
  });
  on('copy', () => {
    const chosen = getSelection()?.anchorNode?.parentElement;
    if (chosen && !getSelection()?.isCollapsed && !chosen.isContentEditable) tell({ kind: 'mark', mark: markOf(chosen) });
  });

  const observer = new MutationObserver(() => { due ||= setTimeout(() => { due = 0; if (!life.signal.aborted) tellHeadlines(); }, 100); });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['hidden', 'class', 'style', 'open'] });
  life.signal.onabort = () => observer.disconnect();
  recorder = { life, flush() { flush(); tellHeadlines(); } };
  if (page.readyState === 'loading') addEventListener('DOMContentLoaded', tellHeadlines, { signal: life.signal });
  else tellHeadlines();
};

commands.flushRecording = () => recorder?.flush();
