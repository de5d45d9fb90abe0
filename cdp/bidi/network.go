package bidi

import (
	"cmp"
	"net/http"
	"strings"
)

// bytesValue is BiDi's text, which is in base64 if it is not UTF-8.
type bytesValue struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

type headers []struct {
	Name  string
	Value bytesValue
}

func (list headers) joined() map[string]string {
	joined := map[string]string{}
	for _, h := range list {
		joined[h.Name] = strings.TrimPrefix(joined[h.Name]+"\n"+h.Value.Value, "\n")
	}
	return joined
}

type networkEvent struct {
	Navigation, ErrorText string
	Timestamp             float64
	Request               struct {
		Request, URL, Method, Destination, InitiatorType string
		Headers                                          headers
	}
	Response struct {
		StatusText, MimeType, Protocol string
		Status, BytesReceived          int
		FromCache                      bool
		Headers                        headers
	}
}

var resourceTypes = map[string]string{
	"document": "Document", "iframe": "Document", "script": "Script", "style": "Stylesheet", "image": "Image", "font": "Font",
	"fetch": "Fetch", "xmlhttprequest": "XHR",
}

// params are those that Chrome's events share. There, a document's request has the id of its navigation, and any other's has a dot.
func (e *networkEvent) params(f *frame) object {
	kind := cmp.Or(resourceTypes[e.Request.Destination], resourceTypes[e.Request.InitiatorType], "Other")
	if e.Navigation != "" {
		kind = "Document"
	}
	return object{
		"requestId": cmp.Or(e.Navigation, e.Request.Request+".0"), "loaderId": cmp.Or(e.Navigation, f.loader), "frameId": f.id, "type": kind,
		"timestamp": e.Timestamp / 1000, "wallTime": e.Timestamp / 1000,
	}
}

func (e *networkEvent) response() object {
	r := e.Response
	return object{"status": r.Status, "statusText": r.StatusText, "mimeType": r.MimeType, "protocol": r.Protocol, "fromDiskCache": r.FromCache, "headers": r.Headers.joined()}
}

func (e *networkEvent) redirects() bool {
	return e.Response.Status/100 == 3 && e.Response.Status != http.StatusNotModified && e.Response.Status != http.StatusMultipleChoices
}

func (t *Transport) requested(f *frame, e networkEvent) {
	if e.Navigation != "" && f.going != nil {
		// This is how the engine knows not to load the answer again.
		reason := map[bool]string{true: "formSubmissionPost", false: "other"}[e.Request.Method == http.MethodPost]
		f.going.url = e.Request.URL
		t.emit(f.session, "Page.frameRequestedNavigation", object{"frameId": f.id, "url": e.Request.URL, "reason": reason, "disposition": "currentTab"})
	}
	params := e.params(f)
	params["request"], params["initiator"] = object{"url": e.Request.URL, "method": e.Request.Method, "headers": e.Request.Headers.joined()}, object{"type": "other"}
	if before, redirected := f.redirects[e.Request.Request]; redirected {
		params["redirectResponse"] = before
		delete(f.redirects, e.Request.Request)
	}
	t.emit(f.session, "Network.requestWillBeSent", params)
}

func (t *Transport) answered(f *frame, e networkEvent) {
	if e.redirects() {
		f.redirects[e.Request.Request] = e.response()
		return
	}
	params := e.params(f)
	if e.Navigation != "" && e.Response.Status >= http.StatusBadRequest {
		t.emit(f.session, "Network.responseReceivedExtraInfo", object{"requestId": e.Navigation, "statusCode": e.Response.Status, "headers": e.Response.Headers.joined()})
	}
	params["response"] = e.response()
	t.emit(f.session, "Network.responseReceived", params)
}

func (t *Transport) finished(f *frame, e networkEvent) {
	if params := e.params(f); !e.redirects() {
		params["encodedDataLength"] = e.Response.BytesReceived
		t.emit(f.session, "Network.loadingFinished", params)
	}
}

func (t *Transport) failed(f *frame, e networkEvent) {
	params := e.params(f)
	if params["errorText"] = netError(e.ErrorText); f.going != nil && f.going.id == e.Navigation && e.Navigation != "" {
		f.going.failure = netError(e.ErrorText)
	}
	t.emit(f.session, "Network.loadingFailed", params)
}

func setCacheDisabled(c *call, p struct{ CacheDisabled bool }) (any, error) {
	behavior := map[bool]string{true: "bypass", false: "default"}[p.CacheDisabled]
	return nil, c.do("network.setCacheBehavior", object{"cacheBehavior": behavior, "contexts": []string{c.frame.top.id}}, nil)
}
