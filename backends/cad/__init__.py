"""CAD drawings as DXF, written and drawn with ezdxf."""
