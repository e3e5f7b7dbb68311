// Keeps a live page up to date in place. The server makes every judgement; this only fetches, and hides what is overdue.
'use strict';

const retrySeconds = 2;
const cover = () => document.querySelector('.expired');
// Only “flare ui” has a key. It is never sent, so another program on its port can neither learn it nor pass for the server.
const {serverKey} = cover().dataset;
let expiresAt, nextAt, pending;

// The style sheet shows the cover after a delay, even if this script dies. A new element starts that delay again.
function arm(element, askedAt) {
  expiresAt = askedAt + 1000 * element.dataset.expiry;
  nextAt = askedAt + 1000 * element.dataset.refresh;
  element.style.animationDelay = expiresAt - Date.now() + 'ms';
}

function expire() {
  cover().style.visibility = 'visible';
}

const keyOf = element => element.tagName + ' ' + (element.dataset.key ?? (element.id || element.className));

// morph changes only what differs, so that open lists, the focus and scroll positions stay.
function morph(old, fresh) {
  if (old.tagName === 'DETAILS') fresh.open = old.open;
  if (old.isEqualNode(fresh) || old.tagName === 'FORM' && old.contains(document.activeElement)) return;
  if (old instanceof SVGElement || old.tagName === 'FORM') return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const {name, value} of fresh.attributes) if (name !== 'open') old.setAttribute(name, value);
  for (const node of [...old.childNodes]) if (!node.tagName) node.remove();

  const nodes = [...fresh.childNodes], keys = nodes.map(node => node.tagName && keyOf(node));
  let next = old.firstElementChild;
  const take = () => {
    const taken = next;
    next = next.nextElementSibling;
    return taken;
  };
  nodes.forEach((node, i) => {
    while (next && !keys.includes(keyOf(next), i)) take().remove();
    if (next && keyOf(next) === keys[i]) morph(take(), node);
    else old.insertBefore(node, next);
  });
  while (next) take().remove();
}

function show(page, askedAt) {
  const focused = document.activeElement, freshCover = page.querySelector('.expired');
  if (freshCover?.dataset.serverKey !== serverKey) throw new Error('the reply is not one of our pages');
  for (const part of ['header', 'main']) morph(document.querySelector(part), page.querySelector(part));
  document.title = page.title;
  document.body.className = page.body.className;
  // A card that has moved to another group is a new element.
  if (!focused.isConnected) [...document.links].find(link => link.href === focused.href)?.focus({preventScroll: true});
  arm(freshCover, askedAt);
  cover().replaceWith(freshCover);
}

// follow moves to the secret path of a server that has started again.
async function follow(run) {
  const bytes = text => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey('raw', bytes(serverKey), {name: 'HMAC', hash: 'SHA-256'}, false, ['sign']);
  const digest = new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes(run)), 0, 16);
  const secret = Array.from(digest, byte => byte.toString(16).padStart(2, '0')).join('');
  history.replaceState(null, '', location.pathname.replace(/[^/]+/, secret) + location.search);
}

async function update() {
  pending?.abort();
  const request = pending = new AbortController(), askedAt = Date.now();
  nextAt = Infinity;
  try {
    // An address with a password in it cannot be fetched, and the browser remembers the password.
    const signal = AbortSignal.any([request.signal, AbortSignal.timeout(20000)]);
    const reply = await fetch(location.origin + location.pathname + location.search, {signal});
    if (serverKey && reply.headers.has('Flare-Run')) await follow(reply.headers.get('Flare-Run'));
    show(new DOMParser().parseFromString(await reply.text(), 'text/html'), askedAt);
  } catch {
    if (request.signal.aborted) return;
    expire();
    nextAt = Date.now() + 1000 * retrySeconds;
  }
}

// Timers and animations stop while a computer sleeps, so this goes by the clock.
function tick() {
  if (Date.now() >= expiresAt) expire();
  if (Date.now() >= nextAt) update();
}

arm(cover(), Date.now() - performance.now());
setInterval(tick, 250);
document.addEventListener('visibilitychange', tick);
addEventListener('online', update);
addEventListener('change', ({target}) => {
  history.replaceState(null, '', '?' + new URLSearchParams(new FormData(target.form)));
  update();
});
