"""From a machine's beam to a monitor.

machine's clock     |   pixel clock
Capture --- words --+-> Buffer -> palette --+--> VGA pins, DviEncoder or HdmiEncoder
                    |     ^                 |                                ^
                    |   Raster -> ColorBars-+                           AudioPackets
"""
