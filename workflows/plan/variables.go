package plan

import (
	"encoding/json/jsontext"
	"regexp"
	"strconv"
	"strings"

	"github.com/openchrome/openchrome/internal/registry"
)

// Variables are a plan's parameters and saved values, as JSON.
type Variables map[string]jsontext.Value

// Names may have spaces, as the columns of a table do.
const placeholderPattern = `\$\{([\p{L}_][\p{L}\d_ -]*(?:\.[\p{L}\d_ -]+)*)\}`

var (
	placeholder        = regexp.MustCompile(placeholderPattern)
	leadingPlaceholder = regexp.MustCompile(`^` + placeholderPattern)
)

func isPlaceholder(text string) bool {
	return text != "" && leadingPlaceholder.FindString(text) == text
}

// lookUp follows a path such as rows.0.price or rows.length.
func (v Variables) lookUp(path string) (jsontext.Value, bool) {
	keys := strings.Split(path, ".")
	value, found := v[keys[0]]
	for _, key := range keys[1:] {
		if value, found = member(value, key); !found {
			break
		}
	}
	return value, found
}

// Text is the value at a path, or "".
func (v Variables) Text(path string) string {
	value, _ := v.lookUp(path)
	return asText(value)
}

func member(value jsontext.Value, key string) (jsontext.Value, bool) {
	if list, isList := itemsOf(value); isList {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
			return list[i], true
		}
		return registry.JSON(len(list)), key == "length"
	}
	for name, inner := range registry.Members(value) {
		if name == key {
			return inner, true
		}
	}
	return nil, false
}

func itemsOf(value jsontext.Value) (items []jsontext.Value, isList bool) {
	isList = value.Kind() == '[' && registry.Unmarshal(value, &items) == nil
	return items, isList
}

// asText is a string's own text, or any other value's JSON.
func asText(value jsontext.Value) string {
	var text string
	if value.Kind() == '"' && registry.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func eachString(value jsontext.Value, visit func(string)) {
	for _, quoted := range jsonString.FindAll(value, -1) {
		visit(asText(quoted))
	}
}
