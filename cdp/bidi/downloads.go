package bidi

import (
	"cmp"
	"os"
)

func setDownloadBehavior(c *call, p struct {
	inJar
	DownloadPath string
}) (any, error) {
	if err := os.MkdirAll(p.DownloadPath, 0o700); err != nil {
		return nil, err
	}
	return nil, c.do("browser.setDownloadBehavior", object{
		"downloadBehavior": object{"type": "allowed", "destinationFolder": p.DownloadPath}, "userContexts": []string{p.jar()},
	}, nil)
}

type downloadEvent struct{ Download, Navigation, URL, SuggestedFilename, Status, Filepath string }

// id falls back for a Firefox that gives downloads none.
func (e downloadEvent) id() string { return cmp.Or(e.Download, e.Navigation, e.URL) }

func (t *Transport) downloadBegan(f *frame, e downloadEvent) {
	t.emit("", "Browser.downloadWillBegin", object{"frameId": f.id, "guid": e.id(), "url": e.URL, "suggestedFilename": e.SuggestedFilename})
	if f.going != nil && f.going.id == e.Navigation {
		f.going.download = true
		t.stopped(f, navigationEvent{Navigation: e.Navigation})
	}
}

func (t *Transport) downloadEnded(e downloadEvent) {
	progress := object{"guid": e.id(), "state": "canceled"}
	if info, err := os.Stat(e.Filepath); err == nil && e.Status == "complete" {
		progress["state"], progress["filePath"], progress["receivedBytes"] = "completed", e.Filepath, info.Size()
	}
	t.emit("", "Browser.downloadProgress", progress)
}
