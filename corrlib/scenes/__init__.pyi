from .detection import DetectionScene as DetectionScene
from .detection import detection_scene as detection_scene
from .targets import photo_target as photo_target
from .targets import rescaled as rescaled
from .targets import vehicle as vehicle
from .tracking import TrackingScene as TrackingScene
from .tracking import tracking_scene as tracking_scene
