#pragma once

// Plain solvers, each written for one game, to measure `solve` against. Each returns the game's value.

double solvePig();
double solveHog();
double solveFighter();
double solveBlackjack();
double solveRisk();
double solveYahtzee();
double solveDragonFarkle();
