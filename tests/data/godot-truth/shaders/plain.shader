// What a node with no material does.
shader_type canvas_item;
