// Finds a point at which the pointer would land on an element, and checks that it does.

/**
 * @typedef {{x: number, y: number}} Spot
 * @typedef {object} Guard
 * @property {AbortController} life
 * @property {Element | null} element What the pointer is meant for; null in a frame that it must only pass through.
 * @property {Element | null} face
 * @property {DOMRect | undefined} box
 * @property {number} inputs What the tracker had heard before.
 * @property {boolean} pressed The element got the press.
 * @property {boolean} clicked And the click that ends it.
 * @property {Element | null} stray What would have got the press or the click in its place.
 * @property {boolean} leaked The page acted on a stray press before it could be held back.
 * @property {Element | null} focused
 */

/** @type {Guard | null} */
let pointerGuard = null;

/** Where to scroll to, in turn, to get clear of bars at the top and at the bottom. @type {ScrollLogicalPosition[]} */
const alignments = ['center', 'end', 'start'];

/** @param {Element} element */
function disabledBy(element) {
  const control = element instanceof HTMLLabelElement ? element.control ?? element : element;
  return lineageOf(control).find((e) => e.getAttribute('aria-disabled') === 'true' || !(e instanceof HTMLFieldSetElement) && e.matches(':disabled'));
}

/** @param {Spot} spot */
function elementAtSpot({ x, y }) {
  let element = page.elementFromPoint(x, y);
  for (let root; element && (root = shadowRootOf(element));) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || inner === element || !root.contains(inner)) break;
    element = inner;
  }
  return element;
}

/**
 * Whether a press on hit reaches the element, and no other control on the way.
 * @param {Element | null} hit
 * @param {Element} element
 * @param {Element} face
 */
function landsOn(hit, element, face) {
  if (!hit) return false;
  for (const e of lineageOf(hit)) {
    if (e === element || e === face && !(element instanceof HTMLAreaElement) || e instanceof HTMLLabelElement && e.control === element) return true;
    // A custom element's own button, and a widget's own input, are parts of it.
    const part = e.getRootNode() !== element.getRootNode() || isField(element) && !e.matches('a[href],button');
    if (isWidget(e) && !part) break;
  }
  // Slotted text is hit as its host.
  if (shadowRootOf(hit)?.contains(face) && face.querySelector('slot') && !shadowRootOf(hit)?.elementFromPoint(...centreOf(face))?.closest('[part~=overlay]')) return true;
  if (!isWidget(element)) return encloses(hit, face) && getComputedStyle(face).pointerEvents === 'none' && (isWidget(hit) || isControl(hit));
  return isField(element) && decorates(hit, face);
}

/** @type {(element: Element) => [number, number]} */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/**
 * A placeholder, a drawn tick or the shown choice lies over a field, inside the same small box.
 * @param {Element} hit
 * @param {Element} field
 */
function decorates(hit, field) {
  const holder = lineageOf(field).drop(1).take(3).find((e) => encloses(e, hit));
  if (!holder || holder === page.body || lineageOf(hit).some((e) => isWidget(e) && !encloses(e, field))) return false;
  const fields = [...holder.querySelectorAll(nativeControls)].filter((e) => !e.matches('button,[type=hidden],[aria-hidden=true]'));
  return fields.length <= 1 && holder.getBoundingClientRect().height <= field.getBoundingClientRect().height + 40 &&
    getComputedStyle(hit).position !== 'fixed';
}

/**
 * The box around an area of an image map.
 * @param {HTMLAreaElement} area
 * @param {Element} image
 */
function boxOfArea(area, image) {
  const whole = image.getBoundingClientRect(), coords = area.coords.split(/[\s,;]+/).filter(Boolean).map(Number);
  if (coords.length < 3) return whole;
  const [x, y, radius] = coords, corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : coords;
  const xs = corners.filter((_, i) => i % 2 === 0), ys = corners.filter((_, i) => i % 2 === 1);
  const left = Math.min(...xs), top = Math.min(...ys);
  return new DOMRect(whole.x + left, whole.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** Points on a shape, which may fill little of its box. @type {(element: Element, face: Element) => Generator<Spot>} */
function* spotsOnShape(element, face) {
  const steps = 15, { x, y, width, height } = element instanceof HTMLAreaElement ? boxOfArea(element, face) : face.getBoundingClientRect();
  yield { x: x + width / 2, y: y + height / 2 };
  const outline = [face, ...elementsUnder(face).take(20)].find((e) => e instanceof SVGGeometryElement);
  for (let i = 0; i < steps * steps; i++) yield { x: x + width * (i % steps + 0.5) / steps, y: y + height * (Math.floor(i / steps) + 0.5) / steps };
  for (let i = 0; outline && i < steps; i++) {
    const on = DOMPoint.fromPoint(outline.getPointAtLength(outline.getTotalLength() * (i + 0.5) / steps)).matrixTransform(outline.getScreenCTM() ?? undefined);
    yield { x: on.x, y: on.y };
  }
}

/** The centre of each visible box, then points towards its edges. @param {Element} face */
function* spotsOn(face) {
  if (wantedSpot?.element === face) {
    const { x, y, width, height } = face.getBoundingClientRect();
    yield { x: x + width * wantedSpot.at[0], y: y + height * wantedSpot.at[1] };
    return;
  }
  for (const [across, down] of [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.1], [0.96, 0.9], [0.96, 0.1], [0.04, 0.9]]) {
    for (const box of [...face.getClientRects()].slice(0, 4)) {
      const left = Math.max(box.left, 0), right = Math.min(box.right, innerWidth);
      const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, innerHeight);
      if (right - left >= 1 && bottom - top >= 1) yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
}

/**
 * Names what is in the way as a person would, with the controls that may dismiss it.
 * @param {Element} hit
 * @param {Element | null} target
 */
function describeCover(hit, target) {
  const layers = lineageOf(hit).toArray().filter((e) => !encloses(e, target));
  let cover = layers.find((e) => e.matches('dialog,[role=dialog],[role=alertdialog]')) ??
    layers.findLast((e) => /fixed|sticky|absolute/.test(getComputedStyle(e).position)) ?? layers.find(isWidget) ?? hit;
  const modal = openModal();
  if (modal && !encloses(modal, target) && (!layers.length || encloses(cover, modal) || !visibleTextOf(cover).trim())) cover = modal;
  const described = describeElement(cover);
  if (!described.name) described.role += cover.id ? `#${cover.id}` : cover.classList[0] ? `.${cover.classList[0]}` : '';
  const buttons = encloses(cover, target) ? [] : elementsUnder(cover).take(500).filter((e) => roleOf(e) === 'button' && hasBox(e)).take(4).toArray();
  return { ...described, buttons: buttons.map(describeElement) };
}

/**
 * @param {number} id
 * @param {{alignment?: number, guard?: boolean, hover?: boolean, dropping?: boolean}} options An alignment above 0 scrolls whether or not it seems needed.
 */
function aimAt(id, { alignment = 0, guard, hover, dropping }) {
  const element = elementOf(id);
  if (!element) return { obstacle: 'gone' };
  const target = describeElement(element);
  if (!hover && disabledBy(element)) return { target, obstacle: 'disabled' };
  const list = element instanceof HTMLOptionElement && element.closest('select');
  if (list && !hasBox(element)) return { target, obstacle: 'option', list: idOf(list) };
  const face = editorAround(element) ?? faceOf(element);
  if (!face) return { target, obstacle: 'hidden' };
  if (guard && lineageOf(face).some((e) => e.getAnimations().some((a) => timeToRest(a) > 0 && timeToRest(a) < 10000 && !onlyFades(a)))) {
    return { target, obstacle: 'moving' };
  }

  const before = face.getBoundingClientRect();
  /** @param {Spot} spot */
  const lands = (spot) => dropping || landsOn(elementAtSpot(spot), element, face);
  const isShape = element instanceof HTMLAreaElement || face instanceof SVGElement;
  let spot = alignment ? undefined : spotsOn(face).take(1).find(lands);
  for (const block of alignments.slice(Math.max(0, alignment - 1))) {
    if (spot) break;
    face.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
    spot = spotsOn(face).find(lands) ?? (isShape ? spotsOnShape(element, face).find(lands) : undefined);
  }
  // A container whose every point is one of its controls is pressed there, when it has just the one.
  if (!spot && !isWidget(element) && elementsUnder(element).filter(isWidget).take(2).toArray().length === 1) {
    spot = spotsOn(face).find((s) => encloses(face, elementAtSpot(s)));
  }
  const after = face.getBoundingClientRect(), scrolled = after.x !== before.x || after.y !== before.y;
  if (spot) {
    if (guard) raiseGuard(element, face, elementAtSpot(spot));
    return { target, spot, scrolled };
  }
  face.scrollIntoView({ block: 'center', behavior: 'instant' });
  const hit = spotsOn(face).map(elementAtSpot).find(Boolean);
  const modal = openModal();
  const shutOut = modal && !encloses(modal, face) ? modal : null;
  if (hit && !shutOut && dismissLeftover(hit)) return { target, obstacle: 'moving' };
  if (hit && !encloses(hit, face) || shutOut) return { target, obstacle: 'covered', cover: describeCover(hit ?? shutOut ?? face, face) };
  if (lineageOf(face).some((e) => e.hasAttribute('inert'))) return { target, obstacle: 'inert' };
  if (getComputedStyle(face).pointerEvents === 'none') return { target, obstacle: 'deaf' };
  if (!isOnShow(face)) return { target, obstacle: 'pointless' };
  const veiled = hit && ['::before', '::after'].some((part) => /absolute|fixed/.test(getComputedStyle(hit, part).position));
  return veiled ? { target, obstacle: 'covered', cover: describeCover(hit, face) } : { target, obstacle: 'clipped' };
}
commands.aim = aimAt;

/** @param {Animation} animation */
const onlyFades = (animation) => /** @type {KeyframeEffect} */ (animation.effect).getKeyframes()
  .every((frame) => Object.keys(frame).every((name) => name === 'opacity' || !movingProperty.test(name)));

/**
 * Whether the pointer gets through this document to a frame in it.
 * @param {number} id The frame's element.
 * @param {Spot} spot
 * @param {boolean} guard
 */
commands.aimThrough = (id, spot, guard) => {
  const frame = elementOf(id), hit = elementAtSpot(spot);
  if (!frame) return { obstacle: 'gone' };
  if (lineageOf(frame).some((e) => e.getAnimations().some((a) => timeToRest(a) > 0 && !onlyFades(a)))) return { obstacle: 'moving' };
  if (hit !== frame) return hit && !encloses(hit, frame) ? { obstacle: 'covered', cover: describeCover(hit, frame) } : { obstacle: 'clipped' };
  if (guard) raiseGuard(null, null, null);
  return {};
};

/**
 * Checks the target as the pointer goes down, and keeps a press that would miss from the page.
 * @param {Element | null} element
 * @param {Element | null} face
 * @param {Element | null} expected What was under the pointer when it was aimed.
 */
function raiseGuard(element, face, expected) {
  dropGuard();
  /** @type {Guard} */
  const guard = pointerGuard = {
    life: new AbortController(), element, face, box: face?.getBoundingClientRect(), inputs: askCauses('step')?.inputs ?? 0,
    pressed: false, clicked: false, stray: null, leaked: false, focused: deepActiveElement(),
  };
  /** @param {Event} event */
  const check = (event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent) || guard.clicked) return;
    const ending = event.type.endsWith('click') || event.type === 'contextmenu';
    if (event.type === 'pointerdown' && !guard.pressed || ending && guard.pressed) {
      // A listener outside a closed shadow root sees only its host.
      const outer = /** @type {Element} */ (event.composedPath()[0]);
      const hit = shadowRootOf(outer) && !outer.shadowRoot ? elementAtSpot(event) : outer;
      const lands = element && face && (outer === expected || hit === expected || landsOn(hit, element, face) || ending && encloses(face, hit));
      if (!lands) guard.stray ??= hit;
      else if (ending) guard.clicked = true;
      else if (!guard.stray) {
        guard.pressed = true;
        forgetReactions();
      }
    }
    if (guard.stray && !guard.pressed) {
      guard.leaked ||= event.defaultPrevented;
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  // A call that was cut short must not leave a person's own clicks blocked.
  const signal = AbortSignal.any([guard.life.signal, AbortSignal.timeout(30000)]);
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']) {
    addEventListener(type, check, { capture: true, signal });
  }
}

function dropGuard() {
  pointerGuard?.life.abort();
  pointerGuard = null;
}

/** What became of the press. */
commands.verdict = () => {
  const guard = pointerGuard;
  dropGuard();
  if (!guard) return { heard: true };
  const { element, face, box, pressed, clicked, stray } = guard;
  const focused = deepActiveElement();
  if (actionWatch && focused && focused !== guard.focused && isField(focused) && !isToggleInput(focused)) actionWatch.reacted = true;
  // The page's own listeners may have come first and kept the events from ours.
  const heard = (askCauses('report')?.inputs ?? Infinity) > guard.inputs;
  const now = face?.getBoundingClientRect();
  const needsClick = pressed && !clicked && Boolean(element?.matches('a[href],button,input,summary') && !element.matches('[role=combobox],[aria-haspopup],[role=option],[role=tab]'));
  const slipped = needsClick && element && face && isOnShow(face) && !disabledBy(element) && (now?.x !== box?.x || now?.y !== box?.y) &&
    spotsOn(face).some((spot) => landsOn(elementAtSpot(spot), element, face));
  return { pressed, heard, unfinished: needsClick, slipped: Boolean(slipped), stray: stray && { ...describeCover(stray, element), state: guard.leaked ? 'reached' : '' } };
};

/**
 * Gives the focus to a control that the pointer cannot reach, and names the key that presses it.
 * @param {number} id
 */
commands.prepareKey = (id) => {
  const element = elementOf(id);
  if (!(element instanceof HTMLElement)) return '';
  element.focus();
  if (deepActiveElement() !== element) return '';
  askCauses('step');
  forgetReactions();
  if (element.matches('a[href],[role=link],[role=menuitem],[role=option]')) return 'Enter';
  return isToggleInput(element) || element.matches('button,summary,[role],[type=submit],[type=button]') ? 'Space' : '';
};

/** @param {number} id */
commands.clickByScript = (id) => {
  const element = elementOf(id);
  if (!element || disabledBy(element)) return false;
  askCauses('step');
  forgetReactions();
  element.dispatchEvent(new PointerEvent('click', { bubbles: true, cancelable: true, composed: true, view: window, detail: 1 }));
  return true;
};

/**
 * What is at a point, as the control that a press there would reach.
 * @param {Spot} spot
 */
commands.describeSpot = (spot) => {
  const hit = elementAtSpot(spot);
  if (!hit) return null;
  const control = lineageOf(hit).find((e) => isWidget(e) || isControl(e) && e !== page.body);
  return { ...describeElement(control ?? hit), state: disabledBy(hit) ? 'disabled' : control || hit.matches('iframe,canvas,label') ? '' : 'not interactive' };
};
