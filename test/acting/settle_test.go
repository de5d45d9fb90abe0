package acting_test

import (
	"testing"

	. "github.com/openchrome/openchrome/test/harness"
)

func TestRepliesHoldWhatTheActionCaused(t *testing.T) {
	all := map[string]func(*stage){
		"debounced search": func(s *stage) {
			s.open(`<input aria-label=Search oninput="clearTimeout(window.timer); timer = setTimeout(() => get('/echo?after=50ms&text=Found+' + value).then(say), 400)">`)
			s.fill(`{"Search": "tea"}`).Says(s.t, "Found tea")
			s.Must("computer", Args{"action": "type", "ref": s.ref("Search"), "text": "pot"}).Says(s.t, "Found teapot")
		},
		"a notice that goes again": func(s *stage) {
			s.open(`<button onclick="say('Saved'); setTimeout(() => say(''), 600)">Go</button>`)
			s.click("Go").Says(s.t, "SUCCESS", "Saved")
		},
		"navigations": func(s *stage) {
			next := s.site.Page(prelude + `<title>Next</title><script>get('/echo?after=100ms&text=Rendered').then(say)</script>`)
			s.open(`<button onclick="setTimeout(() => location = '` + s.site.PageOn("b", `<script>location.replace('`+next+`')</script>`) + `', 50)">Go</button>`)
			s.click("Go").Says(s.t, "SUCCESS", next, `"title":"Next"`, "Rendered")
			s.open(`<a href="/echo?after=100ms&text=Framed" target=f>Go</a><iframe name=f></iframe><a href="/missing">Lost</a>`)
			s.click("Go").Says(s.t, "Framed")
			s.click("Lost").Says(s.t, `"status":404`)
			s.open(`<a href="http://localhost:1/">Dead</a>`)
			s.refuses("navigation_failed", "Dead")
		},
		"router": func(s *stage) {
			s.open(`<button onclick="history.pushState(0, '', '/cart'); get('/echo?text=Cart').then(say)">Go</button><button onclick="history.back()">Back</button>
				<a href="#faq">FAQ</a><script>onpopstate = () => say('Home'); onhashchange = () => say('Questions')</script>`)
			s.click("Go").Says(s.t, "/cart", "Cart")
			s.click("Back").Says(s.t, "Home", `"url"`).Omits(s.t, "pending")
			s.click("FAQ").Says(s.t, "#faq", "Questions").Omits(s.t, "pending")
		},
		"a message to a frame": func(s *stage) {
			frame := s.site.PageOn("b", prelude+`Frame<script>onmessage = () => get('/echo?after=100ms&text=Result').then(say)</script>`)
			s.open(`<button onclick="frames[0].postMessage(1, '*')">Go</button><iframe src="` + frame + `"></iframe>`)
			s.click("Go").Says(s.t, "Result")
		},
		"first render": func(s *stage) {
			s.open(`<h1>Shop</h1><script>addEventListener('DOMContentLoaded', async () => { await sleep(50); say(await get('/echo?after=200ms&text=Price')) })</script>`).Says(s.t, "Price")
			s.open(`<script>say('Loading…'); setTimeout(() => say('Ready'), 700)</script>`).Says(s.t, "Ready")
			s.open(`<script type=module>import('/echo?after=100ms&type=text/javascript&text=say("Module")')</script>`).Says(s.t, "Module")
			s.Must("navigate", Args{"waitUntil": "networkidle", "url": s.site.Page(prelude +
				`Shop<script>setTimeout(() => get('/echo?after=1100ms&text=Idle').then(say), 400)</script>`)}).Says(s.t, "Idle")
		},
		"the page cannot tell": func(s *stage) {
			s.open(`<script>setTimeout((a, b) => log.push(a + b), 0, 1, 2); clearTimeout(setTimeout(() => log.push('cleared')));
				onunhandledrejection = () => log.push('unhandled'); fetch('http://localhost:1/'); class Mine extends XMLHttpRequest {}</script>`)
			s.Must("wait_for", Args{"type": "function", "value": "log.length > 1"})
			s.Expect(`log.sort().join()`, "3,unhandled")
			s.Expect(`[setTimeout.name, fetch.length, /native code/.test(fetch), new Mine() instanceof Mine, new XMLHttpRequest().constructor === XMLHttpRequest,
				Reflect.ownKeys(new XMLHttpRequest()).length].join()`, "setTimeout,1,true,true,true,0")
		},
	}
	for name, script := range map[string]string{
		"chain":    `await get('/echo?after=50ms'); await sleep(60); await get('/echo?after=51ms'); await sleep(60); say(await get('/echo?text=Result'))`,
		"slow":     `say(await get('/echo?after=1500ms&text=Result'))`,
		"timer":    `say('Working…'); await sleep(1200); say('Result')`,
		"xhr":      `const x = new XMLHttpRequest(); x.open('GET', '/echo?after=80ms&text=Result'); x.onload = () => setTimeout(say, 30, x.response); x.send()`,
		"channel":  `const c = new MessageChannel(); c.port1.onmessage = () => requestAnimationFrame(() => get('/echo?after=30ms&text=Result').then(say)); c.port2.postMessage(0)`,
		"interval": `const id = setInterval(() => { clearInterval(id); say('Result') }, 200)`,
		"import":   `say((await import('/echo?after=100ms&type=text/javascript&text=export+default"Result"')).default)`,
		"worker":   `const w = new Worker(URL.createObjectURL(new Blob(['onmessage = () => postMessage("Result")']))); w.onmessage = (e) => say(e.data); w.postMessage(0)`,
		"idle":     `requestIdleCallback(() => say('Result'))`,
		"crypto":   `await crypto.subtle.deriveBits({name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(8), iterations: 5e4}, await crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits']), 256); say('Result')`,
		"lock":     `navigator.locks.request('auth', () => get('/echo?after=50ms&text=Result')).then(say)`,
		"styles":   `document.head.append(Object.assign(document.createElement('link'), {rel: 'stylesheet', href: '/echo?after=100ms&type=text/css', onload: () => say('Result')}))`,
		"opaque":   `say('Sending…'); await fetch('/echo?after=100ms', {method: 'POST', mode: 'no-cors', body: 'a=1'}); say('Result')`,
		"storage":  `indexedDB.open('db').onsuccess = () => say('Result')`,
		"transition": `say('Panel'); out.style.cssText = 'transition:margin .3s;margin-left:0'; out.offsetTop; out.style.marginLeft = '99px';
			out.ontransitionend = () => say('Result')`,
	} {
		all[name] = func(s *stage) {
			s.open(`<button id=go>Go</button><script>go.onclick = async () => {` + script + `}</script>`)
			s.click("Go").Says(s.t, "SUCCESS", "Result").Omits(s.t, "pending")
		}
	}
	scenes(t, all, "--settle-timeout=30s")
}

// With an hour to settle, a reply that waited for any of these would never come.
func TestTextThatCameAndWent(t *testing.T) {
	scenes(t, map[string]func(*stage){"only the new is reported": func(s *stage) {
		s.open(`<p id=old>Are you sure?</p><button id=go>Go</button><script>
			go.onclick = async () => { old.className = 'leaving'; say('Order saved'); await get('/echo?after=1s&text=x'); old.remove(); say('') }</script>`)
		s.click("Go").Says(s.t, `"briefly":["Order saved"]`, "- Are you sure?")
	}})
}

func TestRepliesDoNotWaitForEndlessWork(t *testing.T) {
	all := map[string]func(*stage){}
	for name, script := range map[string]string{
		"interval":  `setInterval(() => get('/echo?after=30ms&text=' + Date.now()).then(say), 20)`,
		"timeouts":  `(function poll() { get('/echo?text=' + Date.now()).then((t) => { say(t); setTimeout(poll, 30 + Math.random() * 30) }) })()`,
		"await":     `(async () => { for (;;) { say(await get('/echo?after=20ms&text=x')); await sleep(10) } })()`,
		"frames":    `(function draw() { say(Date.now()); requestAnimationFrame(draw) })()`,
		"events":    `new EventSource('/stream').onmessage = () => setTimeout(say, 50, Date.now())`,
		"reader":    `fetch('/stream').then(async (r) => { for (const reader = r.body.getReader(); await reader.read();) say(Date.now()) })`,
		"animation": `say('Live'); out.animate([{opacity: 0}, {opacity: 1}], {duration: 200, iterations: Infinity})`,
	} {
		all[name] = func(s *stage) {
			button := `<button onclick="this.after('Clicked')">Go</button>`
			s.open(button + `<script>` + script + `</script>`)
			s.click("Go").Says(s.t, "Clicked").Omits(s.t, "pending")
			s.open(button + `<script>onclick = () => {` + script + `}</script>`)
			s.click("Go").Says(s.t, "Clicked")
		}
	}
	all["idle progress bar"] = func(s *stage) {
		s.open(`<div onclick="this.className = 'on'; say('Clicked'); setTimeout(say, 6e5)"><button>Go</button>
			<div role=progressbar style="height: 0; overflow: hidden"></div></div>`)
		s.click("Go").Says(s.t, "Clicked")
	}
	all["long poll"] = func(s *stage) {
		s.open(`<button onclick="say('Clicked')">Go</button><script>fetch('/echo?after=1h')</script>`).Says(s.t, "pending")
		s.click("Go").Says(s.t, "Clicked").Omits(s.t, "pending")
	}
	scenes(t, all, "--settle-timeout=1h")
}

func TestRepliesSayWhatIsPending(t *testing.T) {
	scenes(t, map[string]func(*stage){
		"request": func(s *stage) {
			s.open(`<button onclick="fetch('/echo?after=1h&token=hush')">Go</button>`)
			s.click("Go").Says(s.t, `"pending":["request /echo"]`, "do not repeat").Omits(s.t, "hush")
		},
		"navigation": func(s *stage) {
			s.open(`<a href="/echo?after=1h">Go</a>`)
			s.click("Go").Says(s.t, "navigation to", "/echo")
		},
	}, "--settle-timeout=500ms")
}

func TestWaiting(t *testing.T) {
	scenes(t, map[string]func(*stage){
		"conditions": func(s *stage) {
			s.open(`<div id=spinner>Busy</div><div id=late hidden>Hidden words</div>`)
			for _, c := range []struct{ change, kind, value, check string }{
				{`say('All  done')`, "text", "all done", `out.textContent !== ''`},
				{`late.outerHTML = '<label id=code>Your code <input></label>'`, "text", "Your code", `!!window.code`},
				{`code.outerHTML = '<div id=late hidden>Hidden words</div>'`, "text_gone", "Your code", `!window.code`},
				{`spinner.hidden = true`, "text_gone", "Busy", `spinner.hidden`},
				{`out.className = 'ok'`, "selector", "p.ok", `out.className === 'ok'`},
				{`out.hidden = true`, "selector_hidden", "p.ok", `out.hidden`},
				{`window.app = {ready: 1}`, "function", "app.ready", `'app' in window`},
				{`history.pushState(0, '', '/orders/7')`, "url_match", `orders/\d+`, `location.pathname === '/orders/7'`},
			} {
				s.Eval(`setTimeout(() => {` + c.change + `}, 100)`)
				s.Must("wait_for", Args{"type": c.kind, "value": c.value})
				s.Expect(c.check, "true")
			}
			s.Fails("timeout", "wait_for", Args{"type": "text", "value": "Hidden words", "timeout": 200})
			s.Fails("timeout", "wait_for", Args{"type": "selector", "value": "#late", "visible": true, "timeout": 200})
			s.Fails("invalid_input", "wait_for", Args{"type": "selector", "value": "a[["})
			s.Fails("script_error", "wait_for", Args{"type": "function", "value": "1 +* 2"})
			s.Fails("invalid_input", "wait_for", Args{"type": "text"})
			s.Must("wait_for", Args{"type": "timeout", "value": 10})
		},
		"across a navigation": func(s *stage) {
			s.open(`<a href="/echo?text=Third">On</a>`)
			s.click("On")
			s.Must("wait_for", Args{"type": "navigation"}).Says(s.t, "Third")
			s.Eval(`setTimeout(() => location = '/echo?after=200ms&text=Fourth', 100)`)
			s.Must("wait_for", Args{"type": "text", "value": "Fourth"}).Says(s.t, "Fourth")
		},
	})
}
