tracevic_layer(flaw tracevic_change)
