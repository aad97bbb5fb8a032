/* A list of incidents in Prometheus's text format. Tenants never become labels. */
#include "export/report.h"

#include "export/exposition.h"
#include "model/incident.h"

static void add_samples(Exposition *exposition, const IncidentRow *incident)
{
    const Sample samples[] = {
        {"incident_open", "1 while an incident lasts.", .value = incident->open == FLAG_YES},
        {"incident_duration_seconds", "How long it lasted.", .value = incident->lasted_s},
        {"incident_peak_due_jobs", "The most of its jobs that were due.",
         .value = incident->peak_due},
        {"incident_late_jobs", "Its jobs that waited too long.", .value = incident->jobs_late},
        {"incident_failed_jobs", "Its jobs that failed for good.", .value = incident->jobs_failed},
        {"incident_lost_jobs", "Its jobs that were lost.", .value = incident->jobs_lost},
        {"incident_retried_jobs", "Its other jobs that needed a retry.",
         .value = incident->jobs_retried},
    };
    Label began_at = instant_to_iso(incident->began_at);
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        Sample sample = samples[i];
        sample.labels[0] = (MetricLabel){"kind", incident->kind};
        sample.labels[1] = (MetricLabel){"subject", incident->subject};
        sample.labels[2] = (MetricLabel){"began_at", began_at.text};
        exposition_add(exposition, &sample);
    }
}

void incidents_as_prometheus(Buffer *out, const Report *reports, size_t count)
{
    Exposition exposition = {0};
    for (const Report *report = reports; report < reports + count; report++) {
        if (!report->snapshot)
            continue;
        exposition.fleet = report->fleet;
        Listing listing = report_listing(report, &incidents_panel);
        exposition_add(&exposition, &(Sample){"incidents", "The incidents of the span.",
                                              .value = (double)listing.rows.count});
        EACH (const Row *const, row, listing.rows)
            add_samples(&exposition, (const IncidentRow *)*row);
        listing_free(&listing);
    }
    exposition_finish(&exposition, out);
}
