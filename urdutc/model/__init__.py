"""The trained model: prediction, explanation, the model file and the card. It needs only numpy."""
