tracevic_layer(model tracevic_base)
