package mocks

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Caller makes a tool call, and returns the first line of its reply.
type Caller func(tool string, args map[string]any) (string, error)

// Prepare writes the files and secrets that tasks use, in a product's data folder and working folder.
func (s *Server) Prepare(home, work string) error {
	secrets := fmt.Sprintf("[forum_password]\norigin = %q\nvalue = %q\n[shop_card_number]\norigin = %q\nvalue = %q\n", s.Origin("forum"), Password, s.Origin("shop"), Card)
	err := os.WriteFile(filepath.Join(home, "secrets.toml"), []byte(secrets), 0o600)
	for name, content := range Files {
		err = errors.Join(err, os.WriteFile(filepath.Join(work, name), []byte(content), 0o600))
	}
	return err
}

// Filled is text with its values in place.
func Filled(text string, values Values) string {
	for name, value := range values {
		text = strings.ReplaceAll(text, "${"+name+"}", value)
	}
	return text
}

// Logged is the task's event with those values.
func (t Task) Logged(values Values) string {
	fields := slices.Clone(t.Event[1:])
	for i := range fields {
		fields[i] = Filled(fields[i], values)
	}
	return Event(t.Event[0], fields...)
}

// Score empties the log. It is 1 if that had the task's event once and nothing else, and report says what was to be read.
// The right event among others scores a half.
func (s *Server) Score(t Task, values Values, report string) (float64, error) {
	var want []string
	if t.Event != nil {
		want = []string{t.Logged(values)}
	}
	log, reads := s.TakeLog(), Filled(t.Reads, values)
	switch wrong := fmt.Errorf("the site logged %q, and not %q", log, want); {
	case reads != t.Reads && !strings.Contains(report, reads):
		return 0, fmt.Errorf("%q was not reported: %s", reads, report)
	case slices.Equal(log, want):
		return 1, nil
	case want == nil || slices.Contains(log, want[0]):
		return 0.5, wrong
	default:
		return 0, wrong
	}
}

// Compile records the task's demonstration, and saves it as a routine of the task's name.
func (s *Server) Compile(t Task, call Caller) error {
	s.Shuffle.Store(0)
	steps := fmt.Sprintf(`[{"tool":"navigate","args":{"url":%q}},%s]`, s.Origin(t.Site)+t.Path, strings.TrimSuffix(t.Demonstration, ","))
	if _, err := call("recording", map[string]any{"action": "start"}); err != nil {
		return err
	}
	_, undone := call("execute_plan", map[string]any{"steps": jsontext.Value(steps), "params": t.Recorded})
	line, err := call("recording", map[string]any{"action": "stop", "name": t.Name, "intent": Filled(t.Prompt, t.Recorded)})
	_, wrong := s.Score(t, t.Recorded, "")
	var compiled struct {
		ID        string `json:"id"`
		Questions []struct {
			Act int `json:"act"`
		} `json:"questions"`
	}
	if err = errors.Join(undone, err, wrong); err == nil {
		err = json.Unmarshal([]byte(line), &compiled)
	}
	switch asked := len(compiled.Questions); {
	case err != nil || asked == 0 && t.Answer == "":
		return err
	case asked != 1 || t.Answer == "":
		return fmt.Errorf("the compiler asked %d questions: %s", asked, line)
	}
	_, err = call("recording", map[string]any{"action": "compile", "id": compiled.ID, "name": t.Name, "answers": map[int]string{compiled.Questions[0].Act: t.Answer}})
	return err
}

// Replay runs that routine with the task's other values, on markup that is shuffled by that seed.
func (s *Server) Replay(t Task, shuffle uint64, call Caller) (float64, error) {
	s.Shuffle.Store(shuffle)
	var listed struct {
		Routines []struct {
			Name       string `json:"name"`
			Parameters []struct {
				Name    string `json:"name"`
				Default string `json:"default"`
			} `json:"parameters"`
		} `json:"routines"`
	}
	line, err := call("routines", map[string]any{"action": "list"})
	if err = errors.Join(err, json.Unmarshal([]byte(line), &listed)); err != nil {
		return 0, err
	}
	// A parameter is known by the value that it was recorded with. A file has none.
	params := Values{}
	for _, r := range listed.Routines {
		for _, p := range r.Parameters {
			for key, recorded := range t.Recorded {
				if r.Name == t.Name && (recorded == p.Default || key == "file" && p.Default == "") {
					params[p.Name] = t.Other[key]
				}
			}
		}
	}
	report, err := call("routine_run", map[string]any{"name": t.Name, "params": params})
	score, wrong := s.Score(t, t.Other, report)
	return score, errors.Join(err, wrong)
}
