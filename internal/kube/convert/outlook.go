package convert

import (
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Evidence lists a basis.
func Evidence(basis outlook.Basis) []v1alpha1.Evidence {
	return Texts[v1alpha1.Evidence](basis.Names())
}

func outlookStatus(issued *forecast.Outlook) *v1alpha1.Outlook {
	status := &v1alpha1.Outlook{
		Curve: v1alpha1.Curve(issued.Curve), ReachHours: issued.Reach.Hours(), Doubt: string(issued.Doubt), DoubtMessage: issued.Message,
		Grid: each(outlook.Classes, func(class solar.Class) v1alpha1.OutlookRow {
			within := func(from, to int) float64 {
				return probability(issued.Curve.Probability(outlook.Cell{Class: class, Window: outlook.Hours(from, to)}))
			}
			return v1alpha1.OutlookRow{
				Class: class.String(), Next1h: within(0, 1), Next6h: within(0, 6), Day1: within(0, 24), Day2: within(24, 48), Day3: within(48, 72),
			}
		}),
	}
	if issued.Burning.AtLeast(outlook.SmallestClass) {
		status.InProgress = issued.Burning.String()
	}
	return status
}

// ReadOutlook reads a status's outlook. It is nil if there is none, or if no model could have given it.
func ReadOutlook(status *v1alpha1.Outlook) *forecast.Outlook {
	if status == nil {
		return nil
	}
	read := &forecast.Outlook{
		Curve: outlook.Curve(status.Curve), Reach: time.Duration(status.ReachHours * float64(time.Hour)),
		Caveats: forecast.Caveats{Doubt: forecast.Reason(status.Doubt), Message: status.DoubtMessage},
	}
	var err error
	if status.InProgress != "" {
		read.Burning, err = solar.ParseClass(status.InProgress)
	}
	if err != nil || !read.Curve.Sound() {
		return nil
	}
	return read
}
