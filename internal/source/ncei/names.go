package ncei

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

func legacyFile(_ context.Context, _ *Source, year int) string {
	// The file with the plain name for 2015 lacks 13 of that year's 119 M and X flares.
	suffixes := map[int]string{2015: "_modifiedreplacedmissingrows", 2017: "-ytd"}
	return fmt.Sprintf("goes-xrs-report_%d%s.txt", year, suffixes[year])
}

// version is that of a science report, such as 1-0-1.
type version [3]int

// knownVersion is asked for where the folder has no index, as a mirror in a bucket has none.
var knownVersion = version{1, 0, 1}

var scienceName = regexp.MustCompile(`sci_xrsf-l2-flrpt_geo_y(\d{4})_v(\d{1,4})-(\d{1,4})-(\d{1,4})\.csv`)

// scienceFile names the newest version of a year's file that the folder's index lists.
func scienceFile(ctx context.Context, s *Source, year int) string {
	index := upstream.Request{Service: upstream.NCEI, URL: s.folder.JoinPath("/"), Optional: true}
	newest, _ := upstream.Fetch(ctx, s.client, index, parseIndex) // nil without an index
	v, listed := newest[year]
	if !listed {
		v = knownVersion
	}
	return fmt.Sprintf("sci_xrsf-l2-flrpt_geo_y%d_v%d-%d-%d.csv", year, v[0], v[1], v[2])
}

func parseIndex(body []byte) (map[int]version, error) {
	newest := map[int]version{}
	for _, name := range scienceName.FindAllSubmatch(body, maxLines) {
		number := func(part int) int {
			n, _ := strconv.Atoi(string(name[part])) // the pattern admits only digits
			return n
		}
		if best, v := newest[number(1)], (version{number(2), number(3), number(4)}); slices.Compare(v[:], best[:]) > 0 {
			newest[number(1)] = v
		}
	}
	return newest, nil
}
