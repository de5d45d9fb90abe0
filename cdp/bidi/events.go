package bidi

import (
	"cmp"
	"encoding/json/jsontext"
)

// A handler runs under Transport.mu, in the order of the wire.
type handler func(*Transport, jsontext.Value)

func hearing[E any](handle func(*Transport, E)) handler {
	return func(t *Transport, raw jsontext.Value) {
		var e E
		if decode(raw, &e) == nil {
			handle(t, e)
		}
	}
}

// inFrame drops the events of a frame that is not known.
func inFrame[E any](handle func(*Transport, *frame, E)) handler {
	return func(t *Transport, raw jsontext.Value) {
		var place struct {
			Context string
			Source  struct{ Context string }
		}
		_ = decode(raw, &place)
		if f := t.frames[cmp.Or(place.Context, place.Source.Context)]; f != nil {
			hearing(func(t *Transport, e E) { handle(t, f, e) })(t, raw)
		}
	}
}

var events = map[string]handler{
	"browsingContext.contextCreated":      hearing((*Transport).created),
	"browsingContext.contextDestroyed":    hearing((*Transport).destroyed),
	"browsingContext.navigationStarted":   inFrame((*Transport).started),
	"browsingContext.navigationCommitted": inFrame((*Transport).committed),
	"browsingContext.navigationFailed":    inFrame((*Transport).stopped),
	"browsingContext.navigationAborted":   inFrame((*Transport).stopped),
	"browsingContext.fragmentNavigated":   inFrame((*Transport).movedWithin),
	"browsingContext.historyUpdated":      inFrame((*Transport).movedWithin),
	"browsingContext.load":                inFrame((*Transport).loaded),
	"browsingContext.domContentLoaded": inFrame(func(t *Transport, f *frame, _ struct{}) {
		t.emit(f.session, "Page.domContentEventFired", object{})
	}),
	"browsingContext.userPromptOpened": inFrame((*Transport).dialogOpened),
	"browsingContext.userPromptClosed": inFrame(func(t *Transport, f *frame, _ struct{}) {
		t.emit(f.top.session, "Page.javascriptDialogClosed", object{})
	}),
	"browsingContext.downloadWillBegin": inFrame((*Transport).downloadBegan),
	"browsingContext.downloadEnd":       hearing((*Transport).downloadEnded),
	"input.fileDialogOpened":            inFrame((*Transport).chooserOpened),
	"log.entryAdded":                    inFrame((*Transport).logged),
	"network.beforeRequestSent":         inFrame((*Transport).requested),
	"network.responseStarted":           inFrame((*Transport).answered),
	"network.responseCompleted":         inFrame((*Transport).finished),
	"network.fetchError":                inFrame((*Transport).failed),
}

func (t *Transport) dialogOpened(f *frame, e struct{ Type, Message, DefaultValue string }) {
	t.emit(f.top.session, "Page.javascriptDialogOpening", object{"frameId": f.id, "type": e.Type, "message": e.Message, "defaultPrompt": e.DefaultValue})
}

func answerDialog(c *call, p struct {
	Accept     bool
	PromptText string
}) (any, error) {
	return nil, c.do("browsingContext.handleUserPrompt", object{"context": c.frame.id, "accept": p.Accept, "userText": p.PromptText}, nil)
}

func (t *Transport) logged(f *frame, e struct{ Type, Level, Text string }) {
	if e.Type == "javascript" {
		t.emit(f.session, "Runtime.exceptionThrown", object{"exceptionDetails": object{"text": "Uncaught " + e.Text, "lineNumber": -1}})
	} else {
		t.emit(f.session, "Runtime.consoleAPICalled", object{"type": e.Level, "args": []object{{"type": "string", "value": e.Text}}})
	}
}
