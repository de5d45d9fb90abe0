package bidi

import "strings"

// A command carries out one of Chrome's, and returns its result.
type command func(*call) (any, error)

// taking decodes a command's parameters, by their names in any case.
func taking[P any](handle func(*call, P) (any, error)) command {
	return func(c *call) (any, error) {
		var params P
		if err := decode(c.Params, &params); err != nil {
			return nil, err
		}
		return handle(c, params)
	}
}

// These switch on what is always on here, or what the engine does without.
const needless = `Inspector.enable Page.enable Runtime.enable Log.enable Network.enable DOMStorage.enable Runtime.runIfWaitingForDebugger
	Target.setAutoAttach Target.setDiscoverTargets Emulation.setFocusEmulationEnabled Page.setInterceptFileChooserDialog
	Page.startScreencast Page.stopScreencast Input.setInterceptDrags Network.setBypassServiceWorker`

var commands = map[string]command{
	"Browser.getVersion": func(c *call) (any, error) {
		return object{"product": "Firefox/" + c.version, "userAgent": c.agent}, nil
	},
	"Browser.close": func(c *call) (any, error) { return nil, c.do("browser.close", object{}, nil) },

	"Browser.setDownloadBehavior":  taking(setDownloadBehavior),
	"Browser.setPermission":        taking(setPermission),
	"Target.createBrowserContext":  createJar,
	"Target.disposeBrowserContext": taking(disposeJar),
	"Target.createTarget":          taking(createTab),
	"Target.attachToTarget":        taking(attachToTab),
	"Target.closeTarget":           taking(closeTab),
	"Target.getTargets":            listTabs,
	"Target.getTargetInfo":         taking(describeTab),

	"Page.getFrameTree":                     frameTree,
	"Page.navigate":                         taking(navigate),
	"Page.bringToFront":                     bringToFront,
	"Page.reload":                           reload,
	"Page.stopLoading":                      stopLoading,
	Traverse.Method:                         taking(traverse),
	"Page.handleJavaScriptDialog":           taking(answerDialog),
	"Page.captureScreenshot":                taking(screenshot),
	"Page.printToPDF":                       taking(printPage),
	"Page.addScriptToEvaluateOnNewDocument": taking(addScript),
	"Page.createIsolatedWorld":              taking(createWorld),

	"Runtime.evaluate":           taking(evaluate),
	"Runtime.callFunctionOn":     taking(callFunction),
	"Runtime.releaseObjectGroup": taking(releaseGroup),

	"DOM.getFrameOwner":     taking(frameOwner),
	"DOM.describeNode":      taking(describeNode),
	"DOM.resolveNode":       taking(resolveNode),
	"DOM.getBoxModel":       taking(boxModel),
	"DOM.setFileInputFiles": taking(setFiles),

	"Input.insertText": taking(insertText),

	"Storage.getCookies":       taking(getCookies),
	"Storage.setCookies":       taking(setCookies),
	"Network.setCookie":        taking(setCookie),
	"Network.deleteCookies":    taking(deleteCookie),
	"Network.setCacheDisabled": taking(setCacheDisabled),

	"Emulation.setDeviceMetricsOverride":   taking(setViewport),
	"Emulation.clearDeviceMetricsOverride": taking(setViewport),
	"Emulation.setUserAgentOverride":       overriding("emulation.setUserAgentOverride", "userAgent", "userAgent"),
	"Emulation.setLocaleOverride":          overriding("emulation.setLocaleOverride", "locale", "locale"),
	"Emulation.setTimezoneOverride":        overriding("emulation.setTimezoneOverride", "timezoneId", "timezone"),
	"Emulation.setGeolocationOverride":     taking(setPlace),
	"Emulation.clearGeolocationOverride":   taking(setPlace),
}

func init() {
	for method := range strings.FieldsSeq(needless) {
		commands[method] = func(*call) (any, error) { return nil, nil }
	}
}
