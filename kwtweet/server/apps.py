from django.apps import AppConfig
from django.core import checks

from kwtweet.server.checks import check_deployment


class ServerConfig(AppConfig):
    name = "kwtweet.server"

    def ready(self) -> None:
        checks.register(check_deployment, deploy=True)
