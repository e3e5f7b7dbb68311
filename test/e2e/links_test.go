package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

var (
	localLink   = regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestManualLinksLeadSomewhere(t *testing.T) {
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		found, err := filepath.Glob(testcluster.Repository(pattern))
		must(t, err)
		pages = append(pages, found...)
	}
	for _, page := range pages {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, link := range localLink.FindAllStringSubmatch(string(text), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if err := findAnchor(target, link[2]); err != nil {
				t.Errorf("%s: %s: %v", page, link[0], err)
			}
		}
	}
}

// findAnchor names headings as GitHub does. An empty anchor is the file or folder itself.
func findAnchor(path, anchor string) error {
	if anchor == "" {
		_, err := os.Stat(path)
		return err
	}
	text, err := os.ReadFile(path)
	named := func(title []string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
	}
	if err == nil && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(text), -1), named) {
		return errors.New("there is no such heading")
	}
	return err
}
