import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kwtweet.settings")
application = get_wsgi_application()

# Or the first visitor would wait for them.
reverse("health")
import_module("kwtweet.celery")
