// Holds a Raspberry Pi camera under a tube, or on a 1/4"-20 tripod screw. Sizes are in millimetres.
// Both parts print as they lie, with no supports.

part = "both"; // [both, plate, saddle]
// "module" is Camera Module 2, 3 or 3 Wide.
camera = "module"; // [module, hq]
// At 0 the picture's long side runs along the tube.
camera_turn = 90; // [0, 90]
tube_diameter = 20; // [10:32]
// Added to every hole.
clearance = 0.3;

/* [Hidden] */
$fn = 48;
thickness = 4;
post_height = 5; // clears the ribbon socket on the camera's back
camera_holes = camera == "hq" ? [30, 30] : [21, 12.5];
camera_screw = camera == "hq" ? 2.5 : 2;
bolt = 4;
bolt_y = tube_diameter / 2 + thickness + 5; // leaves room for a nut beside the saddle
end_x = 34; // of the saddle one way, and the tripod nut the other
saddle_length = 20;
nut_flats = 11.11;
nut_height = 5.6;

assert(tube_diameter >= 10 && tube_diameter <= 32, "tube_diameter must be from 10 to 32");
assert(camera == "module" || camera == "hq", "camera must be module or hq");

module hole(diameter, depth = 40) {
    translate([0, 0, -1]) cylinder(d = diameter + clearance, h = depth + 1);
}

module at_camera_holes() {
    rotate(camera_turn) for (x = [-1, 1], y = [-1, 1])
        translate([x * camera_holes.x / 2, y * camera_holes.y / 2]) children();
}

// The camera stands on the posts. The tube lies against the flat side.
module plate() {
    width = max(2 * bolt_y + 12, 44);
    difference() {
        union() {
            linear_extrude(thickness) offset(5) square([2 * end_x + 14, width - 10], center = true);
            at_camera_holes() cylinder(d = camera_screw + 2.6, h = thickness + post_height);
            translate([-end_x, 0]) cylinder(d = 20, h = 3 + nut_height);
        }
        at_camera_holes() {
            hole(camera_screw);
            // The screw heads are sunk, so that the tube lies flat.
            hole(2 * camera_screw, 2.4);
        }
        for (side = [-1, 1]) translate([end_x, side * bolt_y]) hole(bolt);
        translate([-end_x, 0]) {
            hole(6.35);
            translate([0, 0, 3]) cylinder(d = (nut_flats + clearance) / cos(30), h = nut_height + 1, $fn = 6);
        }
    }
}

// It stops short of the plate, so that the bolts squeeze the tube.
module saddle() {
    radius = (tube_diameter + clearance) / 2;
    gap = 1.5;
    difference() {
        linear_extrude(saddle_length) difference() {
            union() {
                hull() {
                    translate([0, radius]) circle(radius + thickness);
                    square([2 * (radius + thickness), 1], center = true);
                }
                translate([-bolt_y - 6, gap]) square([2 * bolt_y + 12, thickness + 1]);
            }
            hull() for (y = [0, radius]) translate([0, y]) circle(radius);
            translate([-50, gap - 50]) square([100, 50]);
        }
        for (side = [-1, 1]) translate([side * bolt_y, 0, saddle_length / 2]) rotate([-90, 0, 0]) hole(bolt);
    }
}

if (part != "saddle") plate();
if (part != "plate") translate([0, bolt_y + 16]) saddle();
