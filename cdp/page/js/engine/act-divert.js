// In a person's own browser, a link that opens a tab would bring its window to the front. So we open that tab, behind.

/** @type {{url: string, referrer: string}[]} */
let divertedLinks = [];

commands.divertLinks = () => {
  divertedLinks = [];
  // The last listener to hear of a click, so that the page has had its say.
  addEventListener('click', (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const opensTab = link && (link.target || page.querySelector('base[target]')?.getAttribute('target'))?.toLowerCase() === '_blank';
    if (event.defaultPrevented || !opensTab || !link.href.startsWith('http') || link.hasAttribute('download') || link.relList.contains('opener')) return;
    event.preventDefault();
    const discreet = link.relList.contains('noreferrer') || link.referrerPolicy === 'no-referrer';
    divertedLinks.push({ url: link.href, referrer: discreet ? '' : link.origin === location.origin ? location.href : `${location.origin}/` });
  }, { signal: actionWatch?.life.signal });
};

commands.takeDivertedLinks = () => divertedLinks.splice(0, 5);
