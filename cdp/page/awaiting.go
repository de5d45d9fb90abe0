package page

import (
	"regexp"
	"strings"
)

var (
	trailingComments = regexp.MustCompile(`(;|\s+|(^|[\s;])//[^\n'"` + "`" + `]*)+$`)
	statementEnds    = regexp.MustCompile(`^|[;\n}]`)
)

// awaitingReadings are for Firefox, which has no await outside a function. Each takes a shorter end of the code for
// the last expression, whose value is the script's. Those that are wrong do not compile: a const cannot be a loop's body.
func awaitingReadings(code string) (readings []string) {
	if !strings.Contains(code, "await") {
		return nil
	}
	code = trailingComments.ReplaceAllString(code, "")
	ends := statementEnds.FindAllStringIndex(code, -1)
	const mostTried = 60
	for _, end := range ends[max(0, len(ends)-mostTried):] {
		readings = append(readings, "(async()=>{"+code[:end[1]]+"\nconst $last=("+code[end[1]:]+"\n);return $last})()")
	}
	return readings
}
