package page

import (
	"cmp"
	"context"
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io/fs"
	"strings"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/openchrome/openchrome/cdp"
)

//go:embed js/engine/*.js
var engineFiles embed.FS

// engineSource is a function that returns the table of commands. The files
// share one scope, in name order, so their top level only declares things.
var engineSource = sync.OnceValue(func() string {
	var body strings.Builder
	names, _ := fs.Glob(engineFiles, "js/engine/*.js")
	for _, name := range names {
		text, _ := engineFiles.ReadFile(name)
		// Every renderer pays for each byte, so lines that are only comment stay behind.
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			inComment := strings.HasPrefix(line, "/**") || strings.HasPrefix(line, "* ") || line == "*" || line == "*/"
			if _, after, _ := strings.Cut(line, "*/"); line != "" && !strings.HasPrefix(line, "//") && (!inComment || after != "") {
				body.WriteString(line + "\n")
			}
		}
	}
	// Looking a name up on window is slow, and the walk uses these for every node.
	const hotGlobals = "Element,Text,ShadowRoot,HTMLElement,SVGElement,HTMLFormElement,HTMLSlotElement,HTMLDetailsElement,HTMLInputElement," +
		"HTMLTextAreaElement,HTMLSelectElement,HTMLOptionElement,HTMLMediaElement,HTMLProgressElement,HTMLMeterElement,HTMLImageElement," +
		"HTMLDialogElement,getComputedStyle,document"
	return "function(){'use strict';const commands={},{" + hotGlobals + "}=globalThis;\n" + body.String() + "return commands}"
})

const worldName = "openchrome"

// preloadEngine sends the tab the engine's source once, which spares each of its documents that transfer.
func (p *Page) preloadEngine() cdp.Awaited {
	return cdp.Send(p.target.Session, addEncodedScript, encodedEngine())
}

var (
	addEncodedScript = proto.Command[jsontext.Value, cdp.Empty]{Method: cdppage.AddScriptToEvaluateOnNewDocument.Method}
	encodedEngine    = sync.OnceValue(func() jsontext.Value {
		// The source is ours, and valid UTF-8.
		raw, _ := json.Marshal(cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: "const makeEngine=" + engineSource(), WorldName: worldName})
		return raw
	})
)

// ReadyEngine does now, as while the browser starts, what the first page would wait for.
func ReadyEngine() { encodedEngine() }

// warmUp gets a document ready to be read while it loads. It runs under p.mu.
func (p *Page) warmUp(d *document) {
	if p.refusalOf(d) != nil {
		return
	}
	life := d.session.Life()
	go func() { _, _ = d.installEngine(life) }()
	go func() { _, _ = p.documentObject(life, d) }()
}

// isolatedWorld is a scope that shares the page's DOM and none of its script.
func (d *document) isolatedWorld(ctx context.Context) (runtime.ExecutionContextID, error) {
	if err := d.open(); err != nil {
		return 0, err
	}
	world, err := d.world.get(ctx, d.session, func(ctx context.Context) (runtime.ExecutionContextID, error) {
		made, err := cdp.Call(ctx, d.session, cdppage.CreateIsolatedWorld,
			cdppage.CreateIsolatedWorldParams{FrameID: d.frame.id, WorldName: worldName})
		return made.ExecutionContextID, goneIfLeft(err)
	})
	return world, cmp.Or(err, d.open())
}

func (d *document) installEngine(ctx context.Context) (runtime.RemoteObjectID, error) {
	return d.engine.get(ctx, d.session, func(ctx context.Context) (runtime.RemoteObjectID, error) {
		if d.preloaded {
			// The browser skips a document that may run no script.
			if table, err := d.makeEngine(ctx, "()=>typeof makeEngine=='function'?makeEngine():0"); table != "" || err != nil {
				return table, err
			}
		}
		return d.makeEngine(ctx, engineSource())
	})
}

func (d *document) makeEngine(ctx context.Context, function string) (runtime.RemoteObjectID, error) {
	world, err := d.isolatedWorld(ctx)
	if err != nil {
		return "", err
	}
	table, err := returned(cdp.Call(ctx, d.session, runtime.CallFunctionOn,
		runtime.CallFunctionOnParams{FunctionDeclaration: function, ExecutionContextID: world}))
	if err != nil {
		return "", err
	}
	return table.ObjectID, nil
}
