-- Part of other statements. A worker that shuts down cancels its jobs, and records no request.
-- Cancelling a workflow records none either, but gives its own error class.
status = 'cancelled' AND cancel_requested_at IS NULL AND started_at IS NOT NULL
AND error_class IS DISTINCT FROM 'WorkflowCancelled'
