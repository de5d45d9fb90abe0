package page

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/fault"
)

//go:embed js/main/plain.js
var plainScript string

const scriptObjects = "script"

// Script is a caller's JavaScript, which runs in the page's own world.
type Script struct {
	// Code is an expression, statements that may return or await, or a function to call.
	Code string
	// Params is JSON that the code sees as the constant params.
	Params  jsontext.Value
	Timeout time.Duration
	// Frame is the ref of an iframe, or of any element in one. Without it the code runs in the main frame.
	Frame string
}

// Evaluate runs the script once and returns its value as JSON.
func (p *Page) Evaluate(ctx context.Context, script Script) (jsontext.Value, error) {
	tooSlow := fault.New(fault.Timeout, "the script did not finish within %s", script.Timeout).
		Then("what it did until then stays done; raise timeout if it needs longer")
	limited, cancel := context.WithTimeoutCause(ctx, script.Timeout, tooSlow)
	defer cancel()
	defer time.AfterFunc(undrawnPatience, func() { p.startDrawing() }).Stop()
	in := realm{session: p.target.Session}
	if script.Frame != "" {
		var err error
		if in, err = p.realmOf(limited, script.Frame); err != nil {
			return nil, err
		}
	}
	in.awaitsInFunctions = p.target.Browser.Firefox
	value, err := evaluate(limited, in, script)
	switch {
	case fault.Is(err, fault.Timeout, fault.Cancelled) && in.session != p.target.Session:
		if !p.answers(context.WithoutCancel(ctx), in.document) {
			cdp.Post(in.session, runtime.TerminateExecution, cdp.Empty{})
		}
	case fault.Is(err, fault.Timeout, fault.Cancelled):
		p.stopScript(context.WithoutCancel(ctx))
	case errors.Is(err, errDocumentGone):
		err = fault.New(fault.ScriptError, "the page navigated before the script finished").
			Then("read the page: the script may have done its work")
	}
	return value, err
}

func evaluate(ctx context.Context, in realm, script Script) (jsontext.Value, error) {
	s := in.session
	result, err := runOnce(ctx, in, script)
	if err != nil {
		return nil, goneIfLeft(err)
	}
	if result.Result.ObjectID != "" {
		defer cdp.Post(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: scriptObjects})
	}
	if result.ExceptionDetails == nil && result.Result.ObjectID != "" {
		plain, err := cdp.Call(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: plainScript, ObjectID: result.Result.ObjectID, ObjectGroup: scriptObjects,
			ReturnByValue: new(true), AwaitPromise: new(true),
		})
		if err != nil {
			return nil, goneIfLeft(err)
		}
		result = runtime.EvaluateResult(plain)
	}
	switch object := result.Result; {
	case result.ExceptionDetails != nil:
		class := cmp.Or(result.ExceptionDetails.Exception, &runtime.RemoteObject{}).ClassName
		return nil, fault.New(fault.ScriptError, "%s", describeThrow(result.ExceptionDetails)).Of(class)
	case object.UnserializableValue == "-0":
		return jsontext.Value("0"), nil
	case object.UnserializableValue != "":
		return jsontext.Value(strconv.Quote(strings.TrimSuffix(string(object.UnserializableValue), "n"))), nil
	case len(object.Value) == 0:
		return jsontext.Value("null"), nil
	default:
		return object.Value, nil
	}
}

// runOnce tries each reading of the code in turn. It moves on only when one
// does not compile, so the code never runs twice.
func runOnce(ctx context.Context, in realm, script Script) (result runtime.EvaluateResult, err error) {
	scope, argument := "", ""
	if len(script.Params) > 0 {
		// As a literal, a key named __proto__ would set the prototype.
		quoted, _ := json.Marshal(string(script.Params), jsontext.AllowInvalidUTF8(true))
		scope, argument = "const params=JSON.parse("+string(quoted)+");", "params"
	}
	code := strings.TrimSpace(script.Code)
	var readings []string
	if looksLikeFunction.MatchString(code) {
		readings = append(readings, "("+strings.TrimSuffix(code, ";")+"\n)("+argument+")")
	} else if strings.HasPrefix(code, "{") {
		readings = append(readings, "("+code+"\n)")
	}
	if readings = append(readings, code); in.awaitsInFunctions {
		readings = append(readings, awaitingReadings(code)...)
	}
	for _, reading := range append(readings, "(async()=>{"+code+"\n})()") {
		// The blocks keep one script's declarations from clashing with the next one's.
		result, err = cdp.Call(ctx, in.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: "{" + scope + "{" + reading + "\n}}", ObjectGroup: scriptObjects,
			ReplMode: new(true), UserGesture: new(true), Silent: new(true), ContextID: in.context,
		})
		if err != nil || !failedToCompile(result.ExceptionDetails) {
			break
		}
	}
	return result, err
}

// looksLikeFunction matches the start of an arrow or anonymous function, which
// callers write when they mean it to be called.
var looksLikeFunction = regexp.MustCompile(`^(async\s*)?(function\s*\(|(\([^()]*\)|[\w$]+)\s*=>)`)

// failedToCompile tells a syntax error in the code itself, which has no stack,
// from one that the running code threw, as JSON.parse does.
func failedToCompile(thrown *runtime.ExceptionDetails) bool {
	return thrown != nil && thrown.Exception != nil && thrown.Exception.ClassName == "SyntaxError" &&
		thrown.Text == "Uncaught" && thrown.StackTrace == nil && !strings.Contains(thrown.Exception.Description, "\n    at ")
}

func describeThrow(thrown *runtime.ExceptionDetails) string {
	text := thrown.Text
	if e := thrown.Exception; e != nil {
		text = cmp.Or(e.Description, string(e.Value), text)
	}
	text, _, _ = strings.Cut(text, "\n    at ")
	return shorten(text, 1000)
}
