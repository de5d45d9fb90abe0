// What a document can tell of an iframe whose content may not be touched.

/** @param {number} id */
function frameAndRoot(id) {
  const frame = elementOf(id);
  return { frame, root: frame && unclobbered(/** @type {Document | ShadowRoot} */ (frame.getRootNode())) };
}

/**
 * @param {number} id
 * @param {Spot} spot
 */
commands.isAtSpot = (id, spot) => {
  const { frame, root } = frameAndRoot(id);
  return !!frame?.isConnected && root?.elementFromPoint(spot.x, spot.y) === frame;
};

/** @param {number} id */
commands.holdsFocus = (id) => {
  const { frame, root } = frameAndRoot(id);
  return !!frame && root?.activeElement === frame;
};

/** @param {number} id */
commands.boxOfFrame = (id) => {
  const { frame } = frameAndRoot(id);
  return frame?.checkVisibility({ visibilityProperty: true }) ? plainBoxOf(frame) : {};
};

/** Tab hands the focus to a frame in another process some time after the key has been answered. */
commands.focusSettled = async () => {
  for (let frames = 0; frames < 30 && (frames < 6 || page.activeElement === page.body); frames++) await nextFrame();
};
