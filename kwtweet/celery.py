"""The Celery app. It has one task, which runs a job row."""

from celery import Celery
from django.conf import settings

from kwtweet import home

RUN_JOB = "kwtweet.run_job"

# Celery's Django fix-up would run the system checks, and so import every view into the worker.
app = Celery("kwtweet", fixups=[])
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_transport_options = {
        "socket_connect_timeout": 2,
        "max_retries": 0,
        # Job rows do the redelivering, and an acknowledgement that fails stalls the worker.
        "ack_emulation": False,
    }
else:
    app.conf.broker_url = "filesystem://localhost"
    app.conf.broker_transport = "kwtweet.jobs.broker:Transport"
    app.conf.broker_transport_options = {
        "data_folder_in": str(home.folder("queue")),
        "data_folder_out": str(home.folder("queue")),
        "control_folder": str(home.folder("queue-routes")),
        "polling_interval": 0.1,
    }
