belief network "Garden"
node Sky { name: "The sky"; type: discrete[3] = { "clear", "grey", "black" }; position: (11000, 11000); }
node Hose { type : discrete [ 2 ] = { "on", "off" }; position: (14000, 11000); }
node Lawn { type: discrete[2] = { "wet", "dry" }; position: (12500, 13000); }
probability(Sky) { 0.5, 0.3, 0.2; }
probability ( Hose ) { 0.4, 0.6; }
probability(Lawn | Sky, Hose) {
  (0, 0): 0.7, 0.3; (1, 0): 0.8, 0.2; (2, 0): 0.99, 0.01;
  (0, 1): 0.05, 0.95; (2, 1): 0.9, 0.1; default: 0.4, 0.6;
}
