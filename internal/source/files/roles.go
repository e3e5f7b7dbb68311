package files

import (
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// This file is the table of names: each role that a column can have, and the titles that it goes by, the preferred
// one first. A title that can mean two things is left out, so that the user is asked.

func role(name string, titles ...string) tabular.Role {
	return tabular.Role{Name: name, Titles: strings.Fields(strings.Join(titles, " "))}
}

func otherwise(role tabular.Role, advice string) tabular.Role {
	role.Otherwise = advice
	return role
}

const (
	// NOAA_NUM is not among these: JSOC counts a patch's regions in it, so its values must tell.
	noaaTitles = "noaa_ar noaa_active_region ar_noaanum noaa_ar_num noaa_ar_number noaa_ar_no noaa_region noaa_region_number " +
		"noaa_number noaa_no noaa_id ar_noaa"
	// In a table of SHARP records, any of these could hold HARP numbers.
	regionTitles = "active_region active_region_num active_region_number active_region_no noaa region nar ar " +
		"noaa_num region_number region_num region_no region_id ar_number ar_num ar_no reg"
)

// The roles that several kinds of file share.
var (
	regionRole   = role("region", noaaTitles, regionTitles)
	positionRole = role("position", "position goes_location loc1 source_location location loc aia_loc ar_location event_position flare_location hgs_coord derived_position*")
	dateRole     = role("date", "date start_date begin_date event_date flare_date obs_date date_obs yyyymmdd yymmdd")
	yearRole     = role("year", "year yyyy")
	monthRole    = role("month", "month mon")
	dayRole      = role("day", "day dd")
	hourRole     = role("hour", "hour")
	minuteRole   = role("minute", "minute min")
	dateRoles    = []tabular.Role{dateRole, yearRole, monthRole, dayRole, hourRole, minuteRole}
)

// The roles of a flare list.
var (
	peakRole = role("peak", "peak peak_time time_peak event_peaktime max_time max_datetime peak_datetime max maximum time_max t_peak t_max",
		"gpeak gev_peak fpeak event_peak flare_peak flare_peak_time fl_peaktime goes_peak_time time")
	startRole = role("start", "start start_time time_start event_starttime begin_time begin_datetime start_datetime begin t_start",
		"gstart gev_start fstart event_start flare_start flare_start_time fl_starttime goes_start_time")
	endRole = role("end", "end end_time time_end event_endtime end_datetime stop stop_time t_end t_final",
		"gend gev_end fend fstop event_end event_stop flare_end flare_end_time fl_endtime goes_end_time")
	peakDateRole = role("peakDate", "peak_date max_date date_peak")
	classRole    = role("class", "class goes_class fl_goescls flare_class xray_class max_class class_type",
		"goes_cls fl_class fclass event_goes goes_flare_class classification x_classification class_letter particulars particulars1 flare flares")
	magnitudeRole = role("magnitude", "magnitude intensity xray_intensity class_number class_magnitude class_value subclass level")
	fluxRole      = role("flux", "xrsb_irrad max_xrlong peak_flux ixpeak")
	typeRole      = role("type", "type event_type")
	// These two are in pairs. A plain "longitude" is not among them, because NOAA's counts eastward and the others westward.
	flareLatRole = role("latitude", "hgs_y flare_loc_swpc_hgs_lat flare_loc_xrs_hgs_lat hgs_lat lat_hg fl_lat")
	flareLonRole = role("longitude", "hgs_x flare_loc_swpc_hgs_lon flare_loc_xrs_hgs_lon hgs_lon long_hg fl_lon")
	// originRole is what a list that ties no flare to a region is asked for.
	originRole = otherwise(regionRole, "Without NOAA numbers, the roles are position (such as S16E22), or latitude and longitude (west of the central meridian)")

	flareTable = tabular.Options{
		Roles: append([]tabular.Role{
			peakRole, startRole, endRole, classRole, magnitudeRole, fluxRole, typeRole, regionRole, positionRole, flareLatRole, flareLonRole, peakDateRole,
		}, dateRoles...),
		Required: [][]tabular.Role{{peakRole, startRole, hourRole}, {classRole, fluxRole}, {originRole, positionRole, flareLatRole}},
	}
)

// The roles of SHARP records.
var (
	harpRole        = otherwise(role("harp", "HARPNUM HARP HARP_NUMBER HARP_NO HARP_ID SHARP_NUM SHARP_NUMBER"), "For NOAA numbers, write region in place of harp")
	recordTimeRole  = role("time", "T_REC true_time time timestamp datetime T_OBS DATE_OBS obs_time observation_time time_tag date")
	patchRegionRole = role("region", noaaTitles)
	regionsRole     = role("regions", "NOAA_ARS NOAA")
	patchLatRole    = role("latitude", "LAT_FWT")
	patchLonRole    = role("longitude", "LON_FWT")
	qualityRole     = role("quality", "QUALITY")
	// boxRoles are the edges of a patch, whose middle stands in for its position.
	boxRoles = []tabular.Role{role("latitude", "LAT_MIN"), role("latitude", "LAT_MAX"), role("longitude", "LON_MIN"), role("longitude", "LON_MAX")}

	knownFeatures = slices.Concat(solar.Keywords, solar.MapFeatures)
	featureRoles  = rolesOf(knownFeatures)

	sharpTable = tabular.Options{
		Roles:    slices.Concat([]tabular.Role{harpRole, recordTimeRole, patchRegionRole, regionsRole, patchLatRole, patchLonRole, qualityRole}, dateRoles, featureRoles),
		Required: [][]tabular.Role{{harpRole, patchRegionRole, regionsRole}, {recordTimeRole}},
	}
)

// rolesOf gives each feature the role of its own name.
func rolesOf(features []solar.Feature) (roles []tabular.Role) {
	for _, feature := range features {
		roles = append(roles, tabular.Role{Name: string(feature), Titles: []string{string(feature)}})
	}
	return roles
}

// observedDate is SWPC's name. Its rows are for the report of the next day, and count longitude eastward.
const observedDate = "observed_date"

// The roles of sunspot groups.
var (
	reportDateRole = role("date", "date", observedDate, "day report_date issued issue_date ar_issue_date time time_start datetime timestamp")
	groupRole      = role("region", noaaTitles, regionTitles, "nmbr number")
	kindRole       = role("kind", "kind section id")
	groupLatRole   = role("latitude", "lat latitude hgs_lat hgs_y lat_hg")
	groupLonRole   = role("longitude", "lon hgs_lon hgs_x long_hg")
	areaRole       = role("area", "area spot_area sunspot_area area_msh")
	mcIntoshRole   = role("mcintosh", "mcintosh mcintosh_class spot_class ar_mcintoshcls zurich_class zpc z")
	magneticRole   = role("magnetic", "mag_type mag_class magnetic_type magnetic_class hale hale_class mount_wilson ar_mtwilsoncls mag")
	countRole      = role("spots", "spots number_spots number_of_sunspots num_spots no_sunspots spot_count n_spots ar_numspots nn")
	extentRole     = role("extent", "extent longitudinal_extent longitude_extent dlong_hg ll")

	spotTable = tabular.Options{
		Roles: []tabular.Role{
			reportDateRole, yearRole, monthRole, groupRole, kindRole, positionRole, groupLatRole, groupLonRole, areaRole, mcIntoshRole, magneticRole, countRole, extentRole,
		},
		Required: [][]tabular.Role{{reportDateRole}, {groupRole}, {areaRole}},
	}
)

// simulatedColumn marks data that does not come from the real Sun.
const simulatedColumn = "SIMULATED"

// otherEvents are SWPC's codes, and the HEK's, for events that are not X-ray flares.
var otherEvents = strings.Fields("BSL DSF EPL FIL FLA FOR GLE LPS PCA RBR RNS RSP SPY XFL CME AR CE CH FE FI")
