package notify

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

// words name one kind of notice: as an Event's reason or a CloudEvent's type, and as a headline.
type words struct{ reason, headline string }

// topics has the name of each one's alert, and the words for its bad and its good news.
var topics = map[v1alpha1.Topic]struct {
	alert, severity string
	bad, good       words
}{
	v1alpha1.TopicAllClear: {"FlareNoAllClear", "warning", words{"AllClearEnded", "No longer all clear"}, words{"AllClearStarted", "All clear"}},
	v1alpha1.TopicFlare:    {"FlareInProgress", "critical", words{"FlareBegan", "Flare"}, words{"FlareEnded", "Flare over"}},
	v1alpha1.TopicAlarm:    {"FlareRegionInAlarm", "warning", words{"AlarmRaised", "Alarm"}, words{"AlarmEnded", "Alarm over"}},
	v1alpha1.TopicSource:   {"FlareSourceLost", "warning", words{"SourceLost", "Source lost"}, words{"SourceReturned", "Source back"}},
	v1alpha1.TopicSkill:    {"FlareSkillLost", "warning", words{"SkillLost", "Skill lost"}, words{"SkillRegained", "Skill regained"}},
	v1alpha1.TopicTest:     {"FlareTestMessage", "info", words{}, words{"Test", "Test message"}},
}

func wordsFor(notice v1alpha1.Notice) words {
	if notice.Bad {
		return topics[notice.Topic].bad
	}
	return topics[notice.Topic].good
}

// origin is the forecast that a message comes from.
type origin struct {
	namespace, name string
	uid             types.UID
	// link is empty without a PagesURL.
	link string
}

func (all Receivers) origin(object *v1alpha1.FlareForecast) origin {
	from := origin{namespace: object.Namespace, name: object.Name, uid: object.UID}
	if all.PagesURL != "" {
		from.link = strings.TrimSuffix(all.PagesURL, "/") + "/forecast/" + from.namespace + "/" + from.name
	}
	return from
}

// id is the same each time that a notice is sent. It includes the time, in case a status is lost and counts anew.
func (o origin) id(notice v1alpha1.Notice) string {
	return fmt.Sprintf("%s-%d-%d", o.uid, notice.Sequence, notice.Time.Unix())
}

func (o origin) whereToLook() string {
	if o.link != "" {
		return "See " + o.link
	}
	return fmt.Sprintf("Run: flare show %s -n %s", o.name, o.namespace)
}

// text says what happened and when, the numbers, and where to look.
func (o origin) text(notice v1alpha1.Notice) string {
	when := "at"
	if notice.Sequence == 0 { // a reminder
		when = "as of"
	}
	lines := []string{
		convert.Labelled(notice.Simulated, fmt.Sprintf("%s: %s/%s %s %s", wordsFor(notice).headline, o.namespace, o.name, when, notice.Time.UTC().Format(time.RFC3339))),
		notice.Message + ".",
	}
	if notice.Probability != nil {
		lines = append(lines, fmt.Sprintf("%s anywhere on the Sun is %.3g%% likely; the all-clear limit is %.3g%%.", notice.Target, 100**notice.Probability, 100*notice.Limit))
	}
	return strings.Join(append(lines, o.whereToLook()), "\n")
}

// inert keeps text from mentioning anyone or hiding a link, in Slack or wherever Alertmanager passes it on.
var inert = strings.NewReplacer("<", "‹", ">", "›", "@", "@\u200b").Replace
