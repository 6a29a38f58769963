// A box for the buttons and the buzzer. Sizes are in millimetres. Both parts print as they lie, with no supports.

part = "both"; // [both, lid, tray]
// From left to right, as the screen shows them. Any other text is written out: ["1"] makes one player's box.
buttons = ["back", "hourglass", "B", "A"];
button_hole = 30; // [12:40]
// How far a button, with its plugs, reaches below the lid.
button_depth = 42;
// 0 leaves out the buzzer's holder.
buzzer_diameter = 12;
cable_diameter = 9;
// Added to every hole.
clearance = 0.3;

/* [Hidden] */
$fn = 48;
wall = 2.4;
relief = 1; // the symbols stand proud, for fingers to read
pitch = button_hole + 12;
corner = 7;
size = [len(buttons) * pitch + 20, button_hole + 58];
screw = 3;
buzzer_y = size.y / 2 - 14;

assert(len(buttons) > 0, "buttons must name at least one");
assert(buzzer_diameter <= 16, "buzzer_diameter must be 16 or less");

module outline() {
    offset(corner) square(size - 2 * [corner, corner], center = true);
}

module at_screws() {
    for (x = [-1, 1], y = [-1, 1]) translate([x * (size.x / 2 - 6), y * (size.y / 2 - 6)]) children();
}

module at_button(index) {
    translate([(index - (len(buttons) - 1) / 2) * pitch, 0]) children();
}

module symbol(name) {
    if (name == "back")
        polygon([[-8, 0], [-1, 6.5], [-1, 2.2], [8, 2.2], [8, -2.2], [-1, -2.2], [-1, -6.5]]);
    else if (name == "hourglass")
        polygon([[-5.5, 6.5], [5.5, 6.5], [0.9, 0], [5.5, -6.5], [-5.5, -6.5], [-0.9, 0]]);
    else
        text(name, size = 12, font = "sans:style=Bold", halign = "center", valign = "center");
}

module lid() {
    linear_extrude(wall) difference() {
        outline();
        for (index = [0:len(buttons) - 1]) at_button(index) circle(d = button_hole + clearance);
        at_screws() circle(d = screw + clearance);
    }
    for (index = [0:len(buttons) - 1]) at_button(index)
        translate([0, -button_hole / 2 - 14]) linear_extrude(wall + relief) symbol(buttons[index]);
}

// The buzzer is pushed into a ring on the floor, facing up, beside slots in the rear wall.
module tray() {
    height = wall + button_depth;
    difference() {
        union() {
            linear_extrude(wall) outline();
            linear_extrude(height) {
                difference() { outline(); offset(-wall) outline(); }
                at_screws() circle(d = 9);
            }
            if (buzzer_diameter > 0) translate([0, buzzer_y]) linear_extrude(wall + 10) difference() {
                circle(d = buzzer_diameter + 4);
                circle(d = buzzer_diameter + clearance);
                translate([-2.5, -buzzer_diameter]) square([5, buzzer_diameter]); // for its wires
            }
        }
        at_screws() translate([0, 0, height - 14]) cylinder(d = screw * 0.85, h = 15);
        if (buzzer_diameter > 0) for (x = [-8:4:8])
            translate([x - 1, size.y / 2 - wall - 1, wall + 12]) cube([2, wall + 2, 16]);
        // A notch, not a hole, so that a cable with its plugs on can be laid in.
        hull() for (z = [height - cable_diameter / 2, height])
            translate([size.x / 2 - 12 - cable_diameter / 2, size.y / 2 + 1, z])
                rotate([90, 0, 0]) cylinder(d = cable_diameter + clearance, h = wall + 2);
    }
}

if (part != "tray") lid();
if (part != "lid") translate([0, part == "both" ? size.y + 6 : 0]) tray();
